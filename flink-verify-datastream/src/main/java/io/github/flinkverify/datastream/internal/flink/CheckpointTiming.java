package io.github.flinkverify.datastream.internal.flink;

import java.time.Duration;
import java.util.Optional;
import org.apache.flink.runtime.checkpoint.CheckpointRetentionPolicy;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.tasks.CheckpointCoordinatorConfiguration;

/**
 * A compiled job's checkpoint schedule. Changing it in the stream graph would also change what its
 * operators believe about checkpoints.
 */
public final class CheckpointTiming {
  private static final FlinkClass SETTINGS =
      FlinkClass.of(CheckpointCoordinatorConfiguration.class);
  private static final FlinkField<Long> INTERVAL = SETTINGS.field("checkpointInterval");
  private static final FlinkField<Long> BACKLOG_INTERVAL =
      SETTINGS.since("1.19").field("checkpointIntervalDuringBacklog");
  private static final FlinkField<Long> PAUSE = SETTINGS.field("minPauseBetweenCheckpoints");

  private static final FlinkField<CheckpointRetentionPolicy> RETENTION =
      SETTINGS.field("checkpointRetentionPolicy");

  // The first checkpoint of each deployment waits for the pause, which one that is asked for does
  // not.
  private static final long NEVER = Duration.ofDays(365).toMillis();

  private CheckpointTiming() {}

  /**
   * Leaves it to the caller to ask for checkpoints, and returns the interval that the job has, if
   * any.
   */
  public static Optional<Duration> takeOver(JobGraph graph) {
    if (!graph.isCheckpointingEnabled()) {
      return Optional.empty();
    }
    CheckpointCoordinatorConfiguration settings = settings(graph);
    Duration interval =
        Duration.ofMillis(
            Math.max(settings.getCheckpointInterval(), settings.getMinPauseBetweenCheckpoints()));
    INTERVAL.set(settings, NEVER);
    if (BACKLOG_INTERVAL.isIn(settings)) {
      BACKLOG_INTERVAL.set(settings, NEVER);
    }
    PAUSE.set(settings, NEVER);
    return Optional.of(interval);
  }

  /** Keeps the job's last checkpoint when it is cancelled. */
  public static void retain(JobGraph graph) {
    RETENTION.set(settings(graph), CheckpointRetentionPolicy.RETAIN_ON_CANCELLATION);
  }

  /** Whether a checkpoint can hold records in flight. */
  public static boolean isUnaligned(JobGraph graph) {
    return graph.getCheckpointingSettings() != null
        && settings(graph).isUnalignedCheckpointsEnabled();
  }

  private static CheckpointCoordinatorConfiguration settings(JobGraph graph) {
    return graph.getCheckpointingSettings().getCheckpointCoordinatorConfiguration();
  }
}
