package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.replay.copy.CopyPlan;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import java.util.List;

/** One kind of thing that is tried on the copies of a job. */
interface ReplayTrial {
  /** The check that it serves. It is not made if that is turned off. */
  Check check();

  /** Whether it is made at all. This is asked before any copy is opened. */
  default boolean applies(JobProbe job, Job observed) {
    return job.request().settings().depth() != Depth.QUICK;
  }

  /** What the check misses by the operators that have no copy. */
  default List<Omission> leftOut(CopyPlan plan) {
    return List.of();
  }

  /** Reports evidence and omissions. An exception counts as the trial's own failure. */
  void run(Replay replay) throws Exception;
}
