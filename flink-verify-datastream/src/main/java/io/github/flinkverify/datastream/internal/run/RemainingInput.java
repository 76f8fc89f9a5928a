package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.pace.InFlight;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Waits for a job that its test is done with, so that the checks see all of its input. */
final class RemainingInput {
  // An endless source is taken to have no more once it is idle for the first, or is given up after
  // the second.
  private static final Duration SILENCE = Duration.ofMillis(100);
  private static final Duration MOST_ENDLESS = Duration.ofSeconds(2);

  private final SubmittedJob job;
  private final long expected;
  private final int failuresBefore;

  /**
   * The wait for a job that read {@code expected} records in the observed run, or 0 in that run.
   */
  RemainingInput(SubmittedJob job, long expected) {
    this.job = job;
    this.expected = expected;
    this.failuresBefore = job.current().failures();
  }

  /** Whether any source has, or is passing on, a record. */
  static boolean isBusy(SubmittedJob job) {
    return sources(job).anyMatch(source -> source.origin().isBusy());
  }

  /**
   * Waits, fails a job that only restarts, and returns why some input was left unread, if any was.
   */
  Optional<String> await() throws InterruptedException {
    Deployment deployment = job.current();
    InFlight inFlight = deployment.inFlight();
    boolean bounded = job.probe().plan().isBounded();
    Duration limit = job.probe().request().settings().timeout().dividedBy(2);
    boolean inTime =
        inFlight.await(() -> keepsFailing() || (!bounded && isUp()), limit) || inFlight.isStopped();
    long deadline = System.nanoTime() + MOST_ENDLESS.toNanos();
    for (long before = -1;
        inTime && !inFlight.isStopped() && !keepsFailing() && !isAtRest(before); ) {
      before = emitted();
      inFlight.await(() -> keepsFailing() || hasReadAsBefore(), SILENCE);
      inTime =
          isUp()
              ? System.nanoTime() < deadline
              : inFlight.await(() -> keepsFailing() || isUp(), limit) || inFlight.isStopped();
    }
    if (keepsFailing()) {
      job.fail(job.lastRestartCause());
    }
    return inTime
        ? Optional.empty()
        : Optional.of(
            bounded
                ? "the job had not read its input "
                    + limit.toSeconds()
                    + " s after the test was done with it"
                : "the job's sources were still emitting when the test was done with it");
  }

  // Once may be on purpose. Again, with nobody waiting for it any more, is for ever.
  private boolean keepsFailing() {
    return job.current().failures() > Math.max(1, failuresBefore);
  }

  private boolean isUp() {
    return job.current().isOpen() && !job.current().isDown();
  }

  private boolean isAtRest(long emittedBefore) {
    return hasReadAsBefore()
        || (emittedBefore == emitted()
            && isUp()
            && !isBusy(job)
            && (job.current().inFlight().isQuiet() || job.current().failedOver()));
  }

  private boolean hasReadAsBefore() {
    return expected > 0 && emitted() >= expected && job.current().inFlight().isQuiet();
  }

  private long emitted() {
    return job.probe().plan().nodes().stream()
        .filter(Node::isSource)
        .flatMap(node -> job.probe().instances(node).stream())
        .mapToLong(OperatorProbe::recordsOut)
        .sum();
  }

  private static Stream<OperatorProbe> sources(SubmittedJob job) {
    return job.probe().plan().nodes().stream()
        .filter(Node::isSource)
        .flatMap(node -> job.current().instances(node).stream());
  }
}
