package io.github.flinkverify.spi.observation;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Follows the arrivals at one operator in bounded memory. Its instances may share it. */
public final class LatenessRecorder {

  private static final int WORST_KEPT = 3;
  private static final int POINTS_KEPT = 400;
  private static final int LOSS_STEPS = 60;
  private static final int DISTINCT_MARGINS = 4_096;
  private static final Comparator<Lateness.Dropped> WORST_FIRST =
      Comparator.comparingDouble((Lateness.Dropped it) -> (double) it.timestamp() - it.watermark())
          .thenComparingLong(Lateness.Dropped::timestamp);

  private final Thinned arrivals = new Thinned();
  private final Thinned drops = new Thinned();
  private final List<Lateness.Dropped> worst = new ArrayList<>();
  private NavigableMap<Long, Long> overruns = new TreeMap<>();
  private long overrunStep = 1;
  private long diverted;
  private boolean lossesKnown = true;

  /** Notes a record as it reaches the operator, whatever then becomes of it. */
  public synchronized void arrived(long timestamp, long watermark) {
    arrivals.offer(arrivals.seen, timestamp, watermark, false);
  }

  /**
   * Notes by how much the watermark had passed the last value at which a record is still accepted:
   * above zero for a late record. Records that no bound would lose need not be reported.
   */
  public synchronized void overrun(long millis) {
    overruns.merge(roundUp(millis), 1L, Long::sum);
    if (overruns.size() > DISTINCT_MARGINS) {
      overrunStep *= 10;
      NavigableMap<Long, Long> finer = overruns;
      overruns = new TreeMap<>();
      finer.forEach((value, count) -> overruns.merge(roundUp(value), count, Long::sum));
    }
  }

  /** Notes that a record that has arrived was lost. {@code text} is asked for the worst only. */
  public synchronized void dropped(long timestamp, long watermark, Supplier<String> text) {
    drops.offer(Math.max(0, arrivals.seen - 1), timestamp, watermark, true);
    Lateness.Dropped candidate = new Lateness.Dropped("", timestamp, watermark);
    if (worst.size() < WORST_KEPT
        || WORST_FIRST.compare(candidate, worst.get(WORST_KEPT - 1)) < 0) {
      worst.add(new Lateness.Dropped(text.get(), timestamp, watermark));
      worst.sort(WORST_FIRST);
      worst.subList(Math.min(WORST_KEPT, worst.size()), worst.size()).clear();
    }
  }

  /** Notes that no overruns will be reported, since a record alone does not tell its deadline. */
  public synchronized void lossesUnknown() {
    lossesKnown = false;
  }

  /** Notes that a late record went to a side output that is read. */
  public synchronized void diverted() {
    diverted++;
  }

  /** What has been seen so far. */
  public synchronized Lateness lateness(Disorder disorder, boolean exact, Lateness.Terms terms) {
    List<Lateness.Arrival> timeline =
        Stream.concat(arrivals.kept.stream(), drops.kept.stream())
            .sorted(comparingLong(Lateness.Arrival::index))
            .toList();
    Long bound = disorder.boundMillis();
    return new Lateness(
        arrivals.seen,
        drops.seen,
        exact,
        diverted,
        List.copyOf(worst),
        disorder,
        timeline,
        !lossesKnown || bound == null || bound < -1 ? List.of() : losses(bound),
        terms);
  }

  private List<Lateness.Loss> losses(long bound) {
    List<Lateness.Loss> steps = new ArrayList<>();
    long lost = overruns.tailMap(-bound, false).values().stream().mapToLong(n -> n).sum();
    steps.add(new Lateness.Loss(0, lost));
    for (Map.Entry<Long, Long> entry : overruns.tailMap(-bound, false).entrySet()) {
      lost -= entry.getValue();
      steps.add(new Lateness.Loss(bound + entry.getKey(), lost));
    }
    int stride = steps.size() / LOSS_STEPS + 1;
    List<Lateness.Loss> kept = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      boolean last = i == steps.size() - 1;
      boolean current =
          !last && steps.get(i).boundMillis() <= bound && steps.get(i + 1).boundMillis() > bound;
      if (i % stride == 0 || last || current) {
        kept.add(steps.get(i));
      }
    }
    return List.copyOf(kept);
  }

  private long roundUp(long millis) {
    return -Math.floorDiv(-millis, overrunStep) * overrunStep;
  }

  /** An even sample of a series of unknown length. */
  private static final class Thinned {
    private List<Lateness.Arrival> kept = new ArrayList<>();
    private long stride = 1;
    private long seen;

    void offer(long index, long timestamp, long watermark, boolean dropped) {
      if (seen++ % stride != 0) {
        return;
      }
      kept.add(new Lateness.Arrival(index, timestamp, watermark, dropped));
      if (kept.size() == POINTS_KEPT) {
        List<Lateness.Arrival> half = new ArrayList<>(POINTS_KEPT);
        for (int i = 0; i < POINTS_KEPT; i += 2) {
          half.add(kept.get(i));
        }
        kept = half;
        stride *= 2;
      }
    }
  }
}
