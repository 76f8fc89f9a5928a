package io.github.flinkverify.spark.internal.query;

import static java.util.Comparator.comparingLong;

import io.github.flinkverify.spark.internal.spark.InternalRows;
import io.github.flinkverify.spark.internal.spark.OperatorInput;
import io.github.flinkverify.spark.internal.spark.PhysicalPlan;
import io.github.flinkverify.spark.internal.spark.Tap;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.DisorderRecorder;
import io.github.flinkverify.spi.observation.LatenessRecorder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Follows the rows that reach one input of a stateful operator, and finds the late ones. */
final class InputWatch {

  private static final long MICROS_PER_MILLI = 1_000;
  private static final int MOST_KEYS_REMEMBERED = 200_000;
  private static final long NO_DEADLINE = Long.MIN_VALUE;

  private final Settings settings;
  private final List<Integer> duplicateKey;
  private final Set<Object> keysSeen = new LinkedHashSet<>();
  private final Readings<Reading> batch = new Readings<>(Reading::new, reading -> reading.rows);
  private final DisorderRecorder disorder = new DisorderRecorder();
  private StructType schema = new StructType();
  private OperatorInput.@Nullable Gate gate;
  private long watermark;
  private long rows;
  private boolean metWatermark;

  /** A row with an event time. It is late if the watermark has reached its last deadline. */
  private static final class Arrival {
    private final long timestamp;
    private long deadline = NO_DEADLINE;
    private final @Nullable Object key;
    private @Nullable InternalRow row;

    Arrival(long timestamp, @Nullable Object key) {
      this.timestamp = timestamp;
      this.key = key;
    }
  }

  /** One task's rows. Only those that a finding could show are copied. */
  private static final class Reading {
    private final List<Arrival> arrivals = new ArrayList<>();
    private long rows;
    private @Nullable Arrival newest;
    private @Nullable Arrival oldest;

    void add(Arrival arrival, InternalRow row, long watermark) {
      Arrival displaced = null;
      if (newest == null || arrival.timestamp > newest.timestamp) {
        displaced = newest;
        newest = arrival;
      }
      if (oldest == null || arrival.timestamp < oldest.timestamp) {
        displaced = oldest;
        oldest = arrival;
      }
      if (displaced != null && !isWorthShowing(displaced, watermark)) {
        displaced.row = null;
      }
      if (isWorthShowing(arrival, watermark)) {
        arrival.row = row.copy();
      }
      arrivals.add(arrival);
    }

    private boolean isWorthShowing(Arrival arrival, long watermark) {
      return arrival.equals(newest) || arrival.equals(oldest) || arrival.timestamp <= watermark;
    }
  }

  /**
   * Follows an input. With a {@code duplicateKey}, a late row whose key has come before is no loss.
   */
  InputWatch(Settings settings, List<Integer> duplicateKey) {
    this.duplicateKey = duplicateKey;
    this.settings = settings;
  }

  /** Taps the input in the plan of a batch that runs with the given late-events watermark. */
  List<Tap> tap(PhysicalPlan plan, OperatorInput inlet, long lateWatermark) {
    OperatorInput.Gate lateBy = inlet.gate();
    schema = inlet.entry().schema();
    gate = lateBy;
    watermark = lateWatermark;
    Tap entry =
        plan.tap(
            inlet.entry(),
            () -> {
              Reading reading = batch.ofThisTask();
              return row -> enter(reading, row, lateBy, lateWatermark);
            });
    if (lateBy == null) {
      return List.of(entry);
    }
    Tap deadline =
        plan.tap(
            lateBy.point(),
            () -> {
              Reading reading = batch.ofThisTask();
              return row -> meetDeadline(reading, row, lateBy);
            });
    return List.of(entry, deadline);
  }

  private void enter(
      Reading reading, InternalRow row, OperatorInput.@Nullable Gate gate, long watermark) {
    reading.rows++;
    if (gate != null && !gate.timestamp().isNull(row)) {
      // A window's own time is its last instant.
      long micros = gate.timestamp().micros(row) - (gate.timestamp().window() ? 1 : 0);
      Object key = duplicateKey.isEmpty() ? null : InternalRows.values(row, schema, duplicateKey);
      reading.add(new Arrival(Math.floorDiv(micros, MICROS_PER_MILLI), key), row, watermark);
    }
  }

  // A task takes each row all the way through before the next, so this is the row that entered.
  private static void meetDeadline(Reading reading, InternalRow row, OperatorInput.Gate gate) {
    if (!gate.deadline().isNull(row) && !reading.arrivals.isEmpty()) {
      Arrival arrival = reading.arrivals.get(reading.arrivals.size() - 1);
      long roundedUp = -Math.floorDiv(-gate.deadline().micros(row), MICROS_PER_MILLI);
      arrival.deadline = Math.max(arrival.deadline, roundedUp);
    }
  }

  /** Reports the batch's rows, and returns how many there were. */
  long closeBatch(LatenessRecorder lateness) {
    // The rows of a batch all arrive at once, so none of them is behind another.
    List<Arrival> arrivals =
        batch.fullest().stream()
            .flatMap(reading -> reading.arrivals.stream())
            .filter(arrival -> arrival.deadline != NO_DEADLINE)
            .sorted(comparingLong(arrival -> arrival.timestamp))
            .toList();
    arrivals.stream()
        .filter(arrival -> arrival.deadline > watermark)
        .forEach(this::isFirstOfItsKey);
    for (Arrival arrival : arrivals) {
      if (arrival.deadline > watermark || isFirstOfItsKey(arrival)) {
        report(arrival, lateness);
      } else {
        metWatermark = true;
        lateness.arrived(arrival.timestamp, watermark);
      }
    }
    long arrived = batch.rows();
    rows += arrived;
    batch.clear();
    return arrived;
  }

  private boolean isFirstOfItsKey(Arrival arrival) {
    boolean first = arrival.key == null || keysSeen.add(arrival.key);
    if (keysSeen.size() > MOST_KEYS_REMEMBERED) {
      keysSeen.remove(keysSeen.iterator().next());
    }
    return first;
  }

  private void report(Arrival arrival, LatenessRecorder lateness) {
    InternalRow row = arrival.row;
    Supplier<String> text =
        () -> settings.sample(row == null ? "" : InternalRows.describe(row, schema));
    disorder.event(arrival.timestamp, text);
    // Spark's watermark is 0 until rows have moved it.
    lateness.arrived(arrival.timestamp, watermark == 0 ? Long.MIN_VALUE : watermark);
    if (watermark != 0) {
      metWatermark = true;
      lateness.overrun(watermark - arrival.deadline + 1);
    }
    if (arrival.deadline <= watermark) {
      lateness.dropped(arrival.timestamp, watermark, text);
    }
  }

  long rows() {
    return rows;
  }

  boolean canBeLate() {
    return gate != null;
  }

  /** Whether any row came when there was a watermark to be late for. */
  boolean metWatermark() {
    return metWatermark;
  }

  boolean isWindowed() {
    return gate != null && gate.deadline().window();
  }

  Disorder disorder(boolean scriptedWatermarks) {
    if (gate == null) {
      return Disorder.UNKNOWN;
    }
    // Outside a window, a row that is exactly the delay behind is already late.
    long bound = gate.delayMillis() - (isWindowed() ? 0 : 1);
    Disorder seen = disorder.disorder();
    return new Disorder(seen.worstDelayMillis(), scriptedWatermarks ? null : bound, seen.outlier());
  }
}
