package io.github.flinkverify.datastream.internal.submit;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.CheckpointTiming;
import io.github.flinkverify.datastream.internal.flink.JobOptions;
import io.github.flinkverify.datastream.internal.pace.InFlight;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.internal.system.Folders;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Takes checkpoints and savepoints of a quiet job, on disk. */
public final class Snapshots {
  private static final long RETRY_NANOS = 500_000;

  private final SubmittedJob job;
  private final Set<Path> folders = ConcurrentHashMap.newKeySet();
  private final Path scratch;

  public Snapshots(SubmittedJob job) {
    this.job = job;
    scratch = job.cluster().scratch().resolve("snapshots-" + new JobID());
    folders.add(scratch);
  }

  /** A folder for this job's files, which is not made until it is used. */
  public Path scratch() {
    return scratch;
  }

  /**
   * Before the job starts: makes its checkpoints ones of any size that a new job can start from.
   */
  public void keepOnDisk() {
    JobGraph graph = job.probe().plan().graph();
    CheckpointTiming.retain(graph);
    JobOptions.checkpointToFiles(graph, path(scratch));
  }

  /** Takes a checkpoint, and returns its path, or null if the job ended first. */
  public @Nullable String checkpoint() throws InterruptedException, ExecutionException {
    return take(() -> job.cluster().flink().triggerCheckpoint(job.current().id()));
  }

  /** Takes a savepoint, and returns its path, or null if the job ended first. */
  public @Nullable String savepoint(SavepointFormatType format)
      throws InterruptedException, ExecutionException {
    return take(() ->
        job.cluster().flink().triggerSavepoint(job.current().id(), path(scratch), false, format));
  }

  /** Has every task act on a completed snapshot, and returns false if the job ends first. */
  public boolean notifyComplete(String path) throws IOException, InterruptedException {
    Deployment deployment = job.current();
    long id = metadata(folder(path)).getCheckpointId();
    List<? extends Future<?>> notified =
        deployment.tasks().stream().map(task -> task.notifyComplete(id)).toList();
    return deployment.inFlight().await(() -> notified.stream().allMatch(Future::isDone))
        && job.awaitQuiet();
  }

  /** What starts a new job from a checkpoint, which that job may then build on. */
  public SavepointRestoreSettings resuming(String checkpoint) {
    folders.add(requireNonNull(folder(checkpoint).getParent()));
    // These are the names that every version knows.
    return SavepointRestoreSettings.fromConfiguration(
        Configuration.fromMap(
            Map.of(
                "execution.savepoint.path",
                checkpoint,
                "execution.savepoint-restore-mode",
                "CLAIM")));
  }

  /** What a snapshot's folder says that it holds. */
  public CheckpointMetadata metadata(Path folder) throws IOException {
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Files.newInputStream(folder.resolve("_metadata"))))) {
      return Checkpoints.loadCheckpointMetadata(in, job.loader(), path(folder));
    }
  }

  /** Deletes what is left of them, once the job has ended. */
  public void delete() {
    folders.forEach(Folders::tryToDelete);
  }

  /** A snapshot's folder, from the path that Flink gives for it. */
  public static Path folder(String snapshot) {
    return Path.of(new org.apache.flink.core.fs.Path(snapshot).toUri().getPath());
  }

  /**
   * A folder as Flink names it. Flink takes the text as it is, so it must not be percent-encoded.
   */
  public static String path(Path folder) {
    return new org.apache.flink.core.fs.Path(folder.toUri()).toString();
  }

  /** Why Flink gave a snapshot up, if that is what an exception says. */
  public Optional<CheckpointFailureReason> reason(Throwable refusal) {
    return ExceptionUtils.findSerializedThrowable(refusal, CheckpointException.class, job.loader())
        .map(CheckpointException::getCheckpointFailureReason);
  }

  private @Nullable String take(Supplier<CompletableFuture<String>> trigger)
      throws InterruptedException, ExecutionException {
    InFlight inFlight = job.current().inFlight();
    while (!inFlight.isStopped()) {
      try {
        // The job master learns a moment later than we do that all tasks are running.
        if (job.cluster().flink().getJobStatus(job.current().id()).get() == JobStatus.RUNNING) {
          // A job that fails as it is asked may never answer.
          return trigger
              .get()
              .applyToEither(job.result().handle((outcome, cause) -> null), path -> path)
              .get();
        }
      } catch (ExecutionException e) {
        if (!inFlight.isStopped()
            && !reason(e)
                .equals(Optional.of(CheckpointFailureReason.NOT_ALL_REQUIRED_TASKS_RUNNING))) {
          throw e;
        }
      }
      LockSupport.parkNanos(RETRY_NANOS);
    }
    return null;
  }
}
