package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.copy.CopyFailure;
import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.spi.observation.Job;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What leaves the copied part of a job, in any order, when its input comes in some way. */
final class Outputs {
  private final Replay replay;
  private final Set<Integer> exits;
  private final Digest usual;
  private final boolean repeatable;

  /** Sends the test's input to the copies in some way. */
  interface Delivery {
    void to(JobCopy job) throws Exception;
  }

  /** A count and a digest of records. A job that threw has a count below zero. */
  record Digest(long count, long content) {}

  Outputs(Replay replay) throws Exception {
    this.replay = replay;
    exits = replay.plan.exits();
    Delivery asObserved =
        job ->
            IntStream.range(0, replay.input.arrivals().size())
                .forEach(i -> replay.input.send(job, i));
    usual = of(asObserved);
    repeatable =
        usual.equals(of(asObserved))
            && replay.plan.originals().stream()
                .noneMatch(it -> it.has(Behaviour.Trait.SYSTEM_CLOCK));
  }

  /** Whether the test's input is short enough to try every way of sending it. */
  static boolean isShort(Job observed) {
    return observed.inputRecords() > 1 && observed.inputRecords() <= 32;
  }

  /**
   * The output, if it differs from the usual. Of records that hold random values or the time, only
   * the count tells.
   */
  Optional<Digest> changedBy(Delivery delivery) throws Exception {
    Digest other = of(delivery);
    return other.count() != usual.count() || (repeatable && !other.equals(usual))
        ? Optional.of(other)
        : Optional.empty();
  }

  /** Whether it is compared record by record, for all of the test's input. */
  boolean showsEveryChange() {
    return repeatable && usual.count() >= 0 && replay.input.isWhole();
  }

  boolean keepsCount(Digest other) {
    return other.count() == usual.count();
  }

  private Digest of(Delivery delivery) throws Exception {
    long[] sums = new long[2];
    try (JobCopy job = replay.open(replay.plan.originals())) {
      job.tap((from, record) -> {
        if (exits.contains(from.index())) {
          sums[0]++;
          sums[1] += UserValues.digest(Collections.singletonList(record.getValue()));
        }
      });
      delivery.to(job);
      job.finish();
      return new Digest(sums[0], sums[1]);
    } catch (CopyFailure | Work.Spent e) {
      return new Digest(-1, 0);
    }
  }
}
