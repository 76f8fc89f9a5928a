package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.baseline.StoredState;
import io.github.flinkverify.datastream.internal.cluster.Cluster;
import io.github.flinkverify.datastream.internal.failure.FailureQueue;
import io.github.flinkverify.datastream.internal.failure.PlannedFailure;
import io.github.flinkverify.datastream.internal.failure.Restarts;
import io.github.flinkverify.datastream.internal.failure.RestoreDoubts;
import io.github.flinkverify.datastream.internal.failure.RestoreLimits;
import io.github.flinkverify.datastream.internal.failure.StagedCrash;
import io.github.flinkverify.datastream.internal.leak.LeakWatch;
import io.github.flinkverify.datastream.internal.plan.Layout;
import io.github.flinkverify.datastream.internal.probe.JobObserver;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.Watermarks;
import io.github.flinkverify.datastream.internal.submit.Snapshots;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobExecutionResult;
import org.jspecify.annotations.Nullable;

/**
 * One job of a test: its submission, the failures that it is to meet, and what the test has seen of
 * it.
 */
public final class WatchedJob {
  private static final int END_SECONDS = 10;

  private final SubmittedJob job;
  private final JobProbe probe;
  private final int number;
  private final Snapshots snapshots;
  private final RestoreLimits limits;
  private final Restarts restarts;
  private final FailureQueue failures;
  private final @Nullable LeakWatch leaks;
  private final JobDriver driver;
  private volatile boolean noticed;
  private volatile boolean left;
  private volatile @Nullable String unread;
  private boolean closed;

  /**
   * Prepares the job that a test starts after {@code number} others, driven by its sources unless a
   * driver is given.
   */
  WatchedJob(SubmittedJob job, int number, JobDriver.@Nullable Factory given) {
    this.job = job;
    this.probe = job.probe();
    this.number = number;
    snapshots = new Snapshots(job);
    limits = new RestoreLimits(job, number);
    restarts = new Restarts(job, snapshots, limits.replays());
    List<PlannedFailure> planned = planFailures();
    failures = new FailureQueue(job, planned);
    if (!planned.isEmpty() || given != null) {
      snapshots.keepOnDisk();
    }
    leaks =
        probe.request().condition().crashes().isEmpty()
            ? null
            : new LeakWatch(probe, restarts::wasAbandoned);
    if (leaks != null) {
      probe.listen(leaks);
      // Flink may restart the job for us. It would do so for ever for a fault that a failure brings
      // out.
      job.beforeDeploying(deployment ->
          deployment
              .disturbed()
              .thenRunAsync(
                  () -> job.fail(job.lastRestartCause()),
                  task -> Threads.daemon("flink-verify-failures", task).start()));
    }
    driver =
        given != null
            ? given.drive(job, failures, restarts, snapshots)
            : new SourceDriver(
                job,
                failures,
                restarts,
                snapshots,
                limits.replays(),
                probe.request().observedInput(number));
    job.beforeDeploying(driver::deploying);
  }

  public SubmittedJob submitted() {
    return job;
  }

  public Cluster cluster() {
    return job.cluster();
  }

  /** Completes when the job has ended for good. */
  public CompletableFuture<JobExecutionResult> result() {
    return job.result();
  }

  /** Notes that the test has asked how the job ends, so that a failure is the test's to judge. */
  public void notice() {
    noticed |= !left;
  }

  /** Drops the failures that have not begun, since the test is about to end the job. */
  public void stopFailing() {
    failures.abandon();
  }

  void start() throws Exception {
    job.deploy(new Layout(probe.plan()), Watermarks.NONE, null);
    driver.started();
  }

  void commit() throws Exception {
    probe.report(new Evidence.Checkpointed(name()));
    driver.commit();
  }

  /** Drops the failures that have not begun, since the test takes over the job's snapshots. */
  void takenOverByTest() {
    failures.abandon();
    probe.report(new Evidence.Checkpointed(name()));
    RestoreLimits.noRestore(Omission.Cause.UNSUPPORTED, "the test takes savepoints itself")
        .forEach(probe::report);
  }

  /** Cancels the job at once, as the test asks. */
  CompletableFuture<?> cancel() {
    if (!left && !job.result().isDone() && probe.plan().isBounded()) {
      unread = "the test cancelled the job before it had read its input";
    }
    failures.abandon();
    return job.cancel();
  }

  /** Lets a job that the test is done with finish its input, so that the checks see all of it. */
  void finishInput() {
    if (left) {
      return;
    }
    left = true;
    if (job.result().isDone() || job.isCancelled()) {
      return;
    }
    // Whoever is still waiting for the job's end has no part in the test any more.
    noticed = false;
    job.collected().discard();
    try {
      unread = driver.finishInput().orElse(null);
    } catch (InterruptedException e) {
      unread = "the test was interrupted before its job had read its input";
      Thread.currentThread().interrupt();
    }
  }

  /** Finishes its input, cancels it, and waits for its tasks to end. */
  void end() {
    finishInput();
    job.abort();
    try {
      job.result().handle((outcome, cause) -> true).get(END_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      unread = "the job's tasks did not end";
      job.current().release();
      job.cluster().onStuck().run();
    }
    if (!closed) {
      closed = true;
      report();
      snapshots.delete();
    }
  }

  @Nullable Throwable unnoticedFailure() {
    return noticed ? null : job.failure();
  }

  /** Whether the checks saw all the input that it had. */
  boolean readWhole() {
    return unread == null;
  }

  /** Which checks and conditions cannot apply to it, once it has ended. */
  List<Omission> omissions() {
    return Omissions.of(job, limits, driver, unread);
  }

  String describe() {
    String state =
        job.result().isDone()
            ? "had ended"
            : job.current().failures() > 0
                ? "kept restarting, last for " + Words.rootCause(job.lastRestartCause())
                : "was running";
    return "The job \"" + name() + "\" " + state + ":\n" + JobObserver.standing(probe);
  }

  private List<PlannedFailure> planFailures() {
    Condition condition = probe.request().condition();
    Condition.Baseline baseline = condition.baseline();
    long input = probe.request().observedInput(number);
    if (input == 0 || !limits.againstRestore().isEmpty()) {
      return List.of();
    }
    if (baseline != null) {
      return StoredState.plan(
              job,
              snapshots,
              restarts,
              baseline.folder().resolve(Integer.toString(number)),
              baseline.storing(),
              input)
          .stream()
          .toList();
    }
    return condition.crashes().stream()
        .filter(crash -> limits.against(crash).isEmpty())
        .<PlannedFailure>map(crash -> new StagedCrash(job, restarts, limits, crash, input))
        .toList();
  }

  private void report() {
    failures.close();
    restarts.report();
    if (leaks != null) {
      leaks.report();
    }
    Observation observed = probe.request().observed();
    if (observed == null) {
      RunTraits.of(job, limits, noticed).forEach(probe::report);
    } else if (probe.isDisrupted() && number < observed.jobs().size()) {
      RestoreDoubts.of(
              job,
              restarts,
              observed.jobs().get(number),
              readWhole() && !observed.sinks().isEmpty())
          .forEach(probe::report);
    }
    Throwable failure = job.failure();
    if (failure != null) {
      SerializerFailures.report(probe, failure);
      probe.report(new Evidence.Died(job.thrower().orElse("")));
    }
  }

  private String name() {
    return probe.plan().graph().getName();
  }
}
