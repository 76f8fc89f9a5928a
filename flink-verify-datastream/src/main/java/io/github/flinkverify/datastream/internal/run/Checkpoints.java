package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.pace.InFlight;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Takes checkpoints and savepoints of a quiet job. */
final class Checkpoints {

  private static final long RETRY_NANOS = 500_000;

  private Checkpoints() {}

  /** Asks the cluster for one, and returns its path, or null if the job ended first. */
  static @Nullable String take(WatchedJob job, Supplier<CompletableFuture<String>> trigger)
      throws Exception {
    InFlight inFlight = job.current().inFlight();
    while (!inFlight.isStopped()) {
      try {
        // A job that fails as it is asked may never answer.
        return trigger
            .get()
            .applyToEither(job.result().handle((outcome, cause) -> null), path -> path)
            .get();
      } catch (ExecutionException e) {
        // The job master learns a moment later than we do that all tasks are running.
        String trace = ExceptionUtils.stringifyException(e);
        if (!trace.contains(CheckpointFailureReason.NOT_ALL_REQUIRED_TASKS_RUNNING.message())
            && !trace.contains("is not in RUNNING")
            && !trace.contains("UnavailableDispatcher")) {
          if (inFlight.await(() -> false, Duration.ofMillis(200)) || inFlight.isStopped()) {
            return null;
          }
          throw e;
        }
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
    return null;
  }

  /** Takes a savepoint and has sinks commit up to it, as after a checkpoint. */
  static @Nullable String savepoint(WatchedJob job, Path folder) throws Exception {
    Deployment deployment = job.current();
    // The canonical format is the one that either state backend can restore.
    String path =
        take(
            job,
            () ->
                job.cluster()
                    .flink()
                    .triggerSavepoint(
                        deployment.id(),
                        folder.toUri().toString(),
                        false,
                        SavepointFormatType.CANONICAL));
    if (path == null) {
      return null;
    }
    List<CompletableFuture<?>> notified = new ArrayList<>();
    long id = checkpointId(path);
    deployment.tasks().forEach(task -> notified.add(task.notifyComplete(id)));
    boolean done =
        deployment
                .inFlight()
                .await(() -> notified.stream().allMatch(Future::isDone), Duration.ofDays(1))
            && job.awaitQuiet();
    return done ? path : null;
  }

  /** A savepoint's folder, from the path that Flink gives for it. */
  static Path folder(String savepoint) {
    return Path.of(new org.apache.flink.core.fs.Path(savepoint).toUri());
  }

  // The metadata starts with a magic number and a version, and then the id.
  private static long checkpointId(String savepoint) throws IOException {
    try (DataInputStream metadata =
        new DataInputStream(Files.newInputStream(folder(savepoint).resolve("_metadata")))) {
      metadata.skipNBytes(2L * Integer.BYTES);
      return metadata.readLong();
    }
  }
}
