package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.spi.observation.Omission;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.flink.runtime.client.JobExecutionException;
import org.jspecify.annotations.Nullable;

/** The failures that one job has still to meet, in the order of its input. */
public final class FailureQueue {
  private final SubmittedJob job;
  private final Deque<PlannedFailure> pending;
  private final List<PlannedFailure> all;
  private volatile boolean abandoned;

  public FailureQueue(SubmittedJob job, List<PlannedFailure> failures) {
    this.job = job;
    this.all = failures;
    this.pending = new ConcurrentLinkedDeque<>(failures);
  }

  /** The next failure, unless there is none or the test is done with the job. */
  public @Nullable PlannedFailure next() {
    return abandoned ? null : pending.peek();
  }

  /**
   * Carries out the next failure on the quiet job. If that goes wrong, it ends the job and says
   * whose fault it is.
   */
  public void stageNext(long records, PlannedFailure.ReplayedWork replayed)
      throws InterruptedException {
    PlannedFailure next = pending.remove();
    try {
      next.stage(records, replayed);
    } catch (InterruptedException e) {
      throw e;
    } catch (JobExecutionException e) {
      job.fail(e);
    } catch (Exception | LinkageError e) {
      if (!job.isCancelled() && !job.result().isDone()) {
        job.probe().report(Omission.ownFailure(next.missed("").check(), e));
        job.abort();
      }
    }
    if (pending.isEmpty()) {
      job.probe().standIns().stopKeeping();
    }
  }

  /** Drops the failures that have not begun. */
  public void abandon() {
    abandoned = true;
  }

  /** The same, when a wait has run out, so that the run proves nothing. */
  public void giveUp(String reason) {
    PlannedFailure next = next();
    if (next != null) {
      job.probe().report(next.missed(reason).of(null));
    }
    abandon();
  }

  /** Lists the failures that a job which has ended never met. */
  public void close() {
    if (job.failure() == null) {
      pending.forEach(it ->
          job.probe()
              .report(it.missed("the test was done with the job before it had read enough input")));
    }
    pending.clear();
    all.forEach(PlannedFailure::jobEnded);
  }
}
