package io.github.flinkverify.spi;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run differs from the observed one. An engine that cannot apply a part of it runs the test
 * without that part, and reports a gap. A gap for a whole check in the observed run means that its
 * condition is never asked for.
 *
 * @param otherStateBackend RocksDB in place of the heap, or the reverse
 * @param withoutObjectReuse object reuse is off although the job turns it on
 * @param crashes by rising position, for each job of the test
 * @param departures changes to the order of arrival, for each job of the test
 * @param baseline a stored state to write, or to restore in mid-input
 * @param explaining whether to take what explains a failure: output digests and unsaved fields
 */
public record Condition(
    boolean otherStateBackend,
    boolean withoutObjectReuse,
    List<Crash> crashes,
    List<Departure> departures,
    @Nullable Baseline baseline,
    boolean explaining) {

  /** The observed run, and any plain rerun. */
  public static final Condition PLAIN =
      new Condition(false, false, List.of(), List.of(), null, false);

  /**
   * A checkpoint, a crash and a restore.
   *
   * @param position the share of the observed run's input that comes before it, between 0 and 1
   */
  public record Crash(double position, Rescale rescale) {

    /** The records before the crash: at least one, and not all unless there is only one. */
    public long records(long input) {
      return Math.max(1, Math.min(input - 1, Math.round(position * input)));
    }
  }

  /** The parallelism after a restore, against the one that the test started with. */
  public enum Rescale {
    SAME("at the same parallelism"),
    HIGHER("at a higher parallelism"),
    LOWER("at a lower parallelism");

    private final String phrase;

    Rescale(String phrase) {
      this.phrase = phrase;
    }

    /** How findings and gaps name it. */
    public String phrase() {
      return phrase;
    }

    /** The parallelism to restore at, which is 0 if there is none. */
    public int apply(int parallelism) {
      return switch (this) {
        case SAME -> parallelism;
        case HIGHER -> parallelism + 1;
        case LOWER -> parallelism - 1;
      };
    }
  }

  /** From the job's record at {@code position}, something falls behind {@code distance} records. */
  public record Departure(Kind kind, long position, int distance) {

    /** What falls behind. */
    public enum Kind {
      /** The record, as far as the watermarks allow. */
      EVENT,
      /** The input whose turn it was. */
      INPUT
    }
  }

  /**
   * The folder of a test's stored state. The engine owns a subfolder for each job, named for the
   * job's index. When storing, the folder is empty and the job goes on to its end afterwards.
   */
  public record Baseline(Path folder, boolean storing) {

    /** The records that come before a baseline is stored: half of the input. */
    public static long records(long input) {
      return new Crash(0.5, Rescale.SAME).records(input);
    }
  }

  public Condition onOtherStateBackend() {
    return new Condition(true, withoutObjectReuse, crashes, departures, baseline, explaining);
  }

  public Condition withObjectReuseOff() {
    return new Condition(otherStateBackend, true, crashes, departures, baseline, explaining);
  }

  public Condition withCrashes(List<Crash> list) {
    return new Condition(
        otherStateBackend, withoutObjectReuse, list, departures, baseline, explaining);
  }

  public Condition withDepartures(List<Departure> list) {
    return new Condition(
        otherStateBackend, withoutObjectReuse, crashes, list, baseline, explaining);
  }

  public Condition withBaseline(Baseline stored) {
    return new Condition(
        otherStateBackend, withoutObjectReuse, crashes, departures, stored, explaining);
  }

  public Condition explained() {
    return new Condition(
        otherStateBackend, withoutObjectReuse, crashes, departures, baseline, true);
  }
}
