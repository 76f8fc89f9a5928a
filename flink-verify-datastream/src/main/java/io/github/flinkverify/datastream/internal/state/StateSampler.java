package io.github.flinkverify.datastream.internal.state;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.types.RoundTrips;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.flink.streaming.api.TimeDomain;
import org.jspecify.annotations.Nullable;

/** Follows the size of one operator instance's states, at growing intervals. */
public final class StateSampler {

  // Each sample is a full scan, so the intervals grow, and faster once scans get long.
  private static final int DENSE_EVENTS = 2_048;
  private static final int VALUES_TRIED = 4;

  private final Object operator;
  private final @Nullable Function<StateValues.Named, RoundTrips> tester;
  private final Consumer<Exception> unreadable;
  private final Map<String, RoundTrips> roundTrips = new HashMap<>();

  private final long[] events;
  private final long[] due;
  private final List<Point> points = new ArrayList<>();
  private final Map<String, StateScan.Reading> known = new TreeMap<>();
  private final Map<String, BitSet> grownBy = new HashMap<>();
  private @Nullable Map<String, StateHistory.Size> unreleased;
  private boolean justSampled;

  private boolean failed;

  private record Point(List<Long> events, Map<String, StateHistory.Size> sizes) {
    long events(int input) {
      return input < 0 ? events.stream().mapToLong(count -> count).sum() : events.get(input);
    }
  }

  /**
   * A sampler for an operator that has opened.
   *
   * @param tester makes what tries a state's values, or is null if they are not to be tried
   * @param unreadable hears why the state cannot be read, after which nothing more is tried
   */
  public StateSampler(
      Object operator,
      int inputs,
      @Nullable Function<StateValues.Named, RoundTrips> tester,
      Consumer<Exception> unreadable) {
    this.operator = operator;
    this.tester = tester;
    this.unreadable = unreadable;

    events = new long[inputs];
    due = new long[inputs];
    Arrays.fill(due, 1);
  }

  public void beforeRecord(int input) {
    // A generator can send the last watermark long before the last record.
    unreleased = null;
    justSampled = events[input] >= due[input];
    if (justSampled) {
      due[input] =
          events[input] + Math.max(2, events[input] / (events[input] < DENSE_EVENTS ? 4 : 2));
      sample();
    }
    events[input]++;
  }

  /** With several inputs, learns which of them makes each state grow. */
  public void afterRecord(int input) {
    if (justSampled && events.length > 1 && !failed) {
      Map<String, StateHistory.Size> before = points.get(points.size() - 1).sizes();
      read()
          .forEach((name, size) -> {
            if (size.bytes() > before.getOrDefault(name, StateHistory.Size.ZERO).bytes()) {
              grownBy.computeIfAbsent(name, any -> new BitSet()).set(input);
            }
          });
    }
  }

  /** Takes a sample out of turn, as after a restore and before a crash. */
  public void sample() {
    points.add(new Point(LongStream.of(events).boxed().toList(), read()));
  }

  /**
   * Takes the last sample. What is cleared only at the end of time stays for ever in production.
   */
  public void beforeLastWatermark() {
    sample();
    for (States.Timers timers : States.timers(operator)) {
      timers.beforeTimer((domain, time) -> {
        if (domain == TimeDomain.EVENT_TIME && time == Long.MAX_VALUE) {
          readUnreleased();
        }
      });
    }
  }

  /** Reads what the last watermark has left. */
  public void afterLastWatermark() {
    readUnreleased();
  }

  private void readUnreleased() {
    if (unreleased == null) {
      unreleased = read();
    }
  }

  /** Takes the last sample, and returns whether pending timers could still release any of it. */
  public boolean finish() {
    boolean ended = unreleased != null;
    if (!ended) {
      sample();
      readUnreleased();
    }
    return !failed
        && (PendingTimers.pending(operator, TimeDomain.PROCESSING_TIME) > 0
            || (!ended && StateScan.timers(operator) > 0));
  }

  Map<String, StateScan.Reading> known() {
    return failed ? Map.of() : known;
  }

  int inputs() {
    return events.length;
  }

  BitSet grownBy(String state) {
    return grownBy.getOrDefault(state, new BitSet());
  }

  StateHistory.Size unreleased(String state) {
    return unreleased == null
        ? StateHistory.Size.ZERO
        : unreleased.getOrDefault(state, StateHistory.Size.ZERO);
  }

  /** A state's size against the events of one input, or of all if {@code input} is negative. */
  List<StateHistory.Sample> curve(String state, int input) {
    List<StateHistory.Sample> curve = new ArrayList<>();
    for (Point point : points) {
      if (curve.isEmpty() || point.events(input) > curve.get(curve.size() - 1).events()) {
        curve.add(
            new StateHistory.Sample(
                point.events(input), point.sizes().getOrDefault(state, StateHistory.Size.ZERO)));
      }
    }
    return curve;
  }

  private Map<String, StateHistory.Size> read() {
    Map<String, StateHistory.Size> sizes = new HashMap<>();
    if (failed) {
      return sizes;
    }
    try {
      for (StateValues.Named state :
          tester == null ? List.<StateValues.Named>of() : StateValues.of(operator)) {
        RoundTrips trips =
            roundTrips.computeIfAbsent(state.name(), name -> requireNonNull(tester).apply(state));
        state.entries().get().limit(VALUES_TRIED).forEach(entry -> trips.write(entry.value()));
      }
      known.putAll(StateScan.of(operator));
      known.forEach((name, reading) -> sizes.put(name, reading.size()));
    } catch (Exception e) {
      fail(e);
    }
    return sizes;
  }

  private void fail(Exception cause) {
    failed = true;
    unreadable.accept(cause);
  }
}
