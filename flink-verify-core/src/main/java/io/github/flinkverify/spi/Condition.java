package io.github.flinkverify.spi;

import io.github.flinkverify.spi.observation.StagedFailure;
import io.github.flinkverify.spi.text.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run differs from the observed one. An engine reports each part that took effect as {@code
 * Evidence.Applied}. It runs the test without a part that it cannot apply, and reports an omission.
 * An omission of a whole check in the observed run means that its condition is never asked for.
 *
 * @param crashes by rising position, for each job of the test
 * @param departures changes to the order of arrival, for each job of the test
 * @param baseline a stored state to write, or to restore in mid-input
 */
public record Condition(
    List<Change> changes,
    List<Crash> crashes,
    List<Departure> departures,
    @Nullable Baseline baseline) {
  /** The observed run, and any plain rerun. */
  public static final Condition PLAIN = new Condition(List.of(), List.of(), List.of(), null);

  /** A difference that holds for the whole run. */
  public enum Change {
    /** RocksDB in place of the heap, or the reverse. */
    OTHER_STATE_BACKEND,
    /** Object reuse is off if the job turns it on, and on if not. */
    OTHER_OBJECT_REUSE,
    /** The job-wide parallelism is 1. */
    SERIAL,
    /** The sources do not take turns, and watermarks come only when Flink asks for them. */
    UNPACED,
    /** No probe is in the job, and it has the parallelism that it asked for. */
    UNWATCHED,
    /** No record gets past the sources, so a test that looks at the job's output must fail. */
    NO_INPUT,
    /** The engine takes what explains a failure: output digests and unsaved fields. */
    EXPLAINING
  }

  /**
   * Something that goes wrong while the job runs.
   *
   * @param position the share of the observed run's input that comes before it, between 0 and 1
   */
  public record Crash(Crash.Kind kind, double position, Rescale rescale) {
    /** What goes wrong. */
    public enum Kind {
      EARLY_TASK_FAILURE("a task failure before the first checkpoint"),
      EARLY_DEATH("a process death before the first checkpoint"),
      ABORTED_CHECKPOINT("an aborted checkpoint"),
      TASK_FAILURE("a task failure between a checkpoint and its notification"),
      DEATH("a process death between a checkpoint and its notification"),
      STOP("a stop and a restore");

      private final String phrase;

      Kind(String phrase) {
        this.phrase = phrase;
      }

      /** Whether no checkpoint comes before it. */
      public boolean isEarly() {
        return this == EARLY_TASK_FAILURE || this == EARLY_DEATH;
      }
    }

    /** One that leaves the parallelism as it is. */
    public Crash(Crash.Kind kind, double position) {
      this(kind, position, Rescale.SAME);
    }

    /** The records before the crash: at least one, and not all unless there is only one. */
    public long records(long input) {
      return Math.max(1, Math.min(input - 1, Math.round(position * input)));
    }

    /** How omissions name it, such as "at a higher parallelism". */
    public String part() {
      return rescale == Rescale.SAME ? "under " + kind.phrase : rescale.phrase();
    }

    /**
     * Such as "a stop and a restore at a higher parallelism, 148 of 400 records into the input".
     */
    public String describe(long records, long input) {
      return phrase()
          + ", "
          + Words.number(records)
          + " of "
          + Words.count(input, "record")
          + " into the input";
    }

    /**
     * The evidence that it happened in a job.
     *
     * @param records those read before it or, if it has a checkpoint, before that
     * @param replayed those read between that checkpoint and the crash
     */
    public StagedFailure staged(long input, long records, long replayed) {
      Long resumedFrom =
          kind == Crash.Kind.ABORTED_CHECKPOINT ? null : Long.valueOf(kind.isEarly() ? 0 : records);
      long reached = records + replayed;
      return new StagedFailure("", phrase(), Math.max(input, reached), reached, resumedFrom);
    }

    private String phrase() {
      return kind.phrase + (rescale == Rescale.SAME ? "" : " " + rescale.phrase());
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

    /** How findings and omissions name it. */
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
  public record Departure(Departure.Kind kind, long position, int distance) {
    /** What falls behind. */
    public enum Kind {
      /** The record, as far as the watermarks allow. */
      EVENT,
      /** The input whose turn it was. */
      INPUT,
      /** The source whose number is the position, behind all records of the other sources. */
      SOURCE,
      /**
       * The watermarks of the operator whose index is the position, behind the wall-clock timers
       * that are due if its events come in real time.
       */
      WATERMARKS
    }

    public static Departure sourceLast(int source) {
      return new Departure(Kind.SOURCE, source, 1);
    }

    public static Departure inRealTime(int operator) {
      return new Departure(Kind.WATERMARKS, operator, 1);
    }
  }

  /**
   * The folder of a test's stored state. The engine owns a subfolder for each job, named for the
   * job's index. When storing, the folder is empty and the job goes on to its end afterwards.
   */
  public record Baseline(Path folder, boolean storing) {
    /** The records that come before a baseline is stored: half of the input. */
    public static long records(long input) {
      return new Crash(Crash.Kind.STOP, 0.5).records(input);
    }
  }

  public boolean has(Change change) {
    return changes.contains(change);
  }

  public Condition with(Change change) {
    return new Condition(
        Stream.concat(changes.stream(), Stream.of(change)).distinct().toList(),
        crashes,
        departures,
        baseline);
  }

  public Condition withCrashes(List<Crash> list) {
    return new Condition(changes, list, departures, baseline);
  }

  public Condition withDepartures(List<Departure> list) {
    return new Condition(changes, crashes, list, baseline);
  }

  public Condition withBaseline(Baseline stored) {
    return new Condition(changes, crashes, departures, stored);
  }
}
