package io.github.flinkverify.kafka;

import io.github.flinkverify.kafka.internal.source.Positions;
import io.github.flinkverify.kafka.internal.source.Positions.Partition;
import io.github.flinkverify.kafka.internal.source.RecordFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.flink.util.ExceptionUtils;

/** Waits for the jobs to answer all that is in a run's topics. */
final class Waiter {

  private static final Duration LOOK_AGAIN = Duration.ofMillis(50);

  private final RunningJobs jobs;
  private final Positions positions;
  private final Duration patience;
  // A quiet job that has committed all and still owes records has lost them. Any other wait was
  // merely too short.
  private boolean onlyOutputIsMissing;
  private final List<TopicLog> logs = new ArrayList<>();

  /** The patience is how long a wait goes on while no source moves. */
  Waiter(RunningJobs jobs, Positions positions, Duration patience) {
    this.jobs = jobs;
    this.positions = positions;
    this.patience = patience;
  }

  void add(TopicLog log) {
    logs.add(log);
  }

  void awaitReaders(TopicLog log) {
    await(
        "a source to read " + log.name(),
        () ->
            IntStream.range(0, log.partitions())
                .mapToObj(index -> new Partition(log.name(), index))
                .filter(partition -> !positions.isAssigned(partition))
                .findFirst()
                .map(partition -> "no KafkaSource reads " + partition));
  }

  void awaitOutput(TopicLog output, int atLeast) {
    await("the output in " + output.name(), () -> obstacle(output, atLeast));
  }

  private Optional<String> obstacle(TopicLog output, int atLeast) throws Exception {
    if (!jobs.anyIsRunning()) {
      return obstacleWithNoJob(output, atLeast);
    }
    Optional<String> backlog = backlog();
    if (backlog.isPresent()) {
      return backlog;
    }
    Object before = positions.snapshot();
    jobs.settle();
    // The commit can feed another job, and a crash can send a source back to replay.
    for (TopicLog log : logs) {
      if (positions.isBeingRead(log.name()) && !log.refresh()) {
        return openTransaction(log);
      }
    }
    if (!output.read()) {
      return openTransaction(output);
    }
    if (!positions.snapshot().equals(before)) {
      return Optional.of("the sources keep reading");
    }
    backlog = backlog();
    onlyOutputIsMissing = backlog.isEmpty();
    return backlog.or(() -> shortfall(output, atLeast));
  }

  private Optional<String> obstacleWithNoJob(TopicLog output, int atLeast) {
    // Another thread may be about to start the job.
    boolean expected = !positions.anyWasAssigned();
    for (TopicLog log : logs) {
      if (expected && log != output && log.wasSentTo()) {
        return Optional.of("no job is running, and none has read " + log.name());
      }
    }
    if (!output.read()) {
      return openTransaction(output);
    }
    Optional<String> shortfall = shortfall(output, atLeast);
    if (shortfall.isPresent() && !expected) {
      rethrowJobFailure();
      throw new AssertionError("The job has ended, and " + shortfall.get() + ".");
    }
    return shortfall;
  }

  private Optional<String> backlog() {
    return logs.stream()
        .filter(log -> log.wasSentTo() || positions.isBeingRead(log.name()))
        .flatMap(log ->
            IntStream.range(0, log.partitions())
                .filter(index -> log.recordEnd(index) > 0)
                .mapToObj(index ->
                    positions.backlog(new Partition(log.name(), index), log.recordEnd(index))))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<String> shortfall(TopicLog output, int atLeast) {
    return output.untaken() >= atLeast
        ? Optional.empty()
        : Optional.of(
            "only %d of %d records were committed to %s"
                .formatted(output.untaken(), atLeast, output.name()));
  }

  private static Optional<String> openTransaction(TopicLog log) {
    return Optional.of("a transaction on " + log.name() + " is neither committed nor aborted");
  }

  private void await(String goal, Callable<Optional<String>> check) {
    Object seen = positions.snapshot();
    long lastMove = System.nanoTime();
    String reason = "the job has not gone quiet";
    try {
      while (true) {
        rethrowJobFailure();
        onlyOutputIsMissing = false;
        Optional<String> obstacle = check.call();
        rethrowJobFailure();
        if (obstacle.isEmpty()) {
          return;
        }
        reason = obstacle.get();
        Object now = positions.snapshot();
        if (!now.equals(seen)) {
          seen = now;
          lastMove = System.nanoTime();
        } else if (System.nanoTime() - lastMove > patience.toNanos()) {
          throw new AssertionError(
              "Gave up waiting for %s after %d s with no progress: %s."
                  .formatted(goal, patience.toSeconds(), reason),
              onlyOutputIsMissing ? null : new TimeoutException());
        }
        positions.awaitChange(LOOK_AGAIN);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("Interrupted while waiting for " + goal + ": " + reason + ".", e);
    } catch (Exception e) {
      rethrowJobFailure();
      ExceptionUtils.rethrow(e);
    }
  }

  private void rethrowJobFailure() {
    Optional<Throwable> failure = jobs.failure();
    if (failure.isPresent()) {
      ExceptionUtils.rethrow(
          ExceptionUtils.findThrowable(failure.get(), RecordFailure.class::isInstance)
              .orElse(failure.get()));
    }
  }
}
