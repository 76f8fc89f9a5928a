package io.github.flinkverify.datastream.internal.flink;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.tasks.JobCheckpointingSettings;
import org.apache.flink.runtime.state.CheckpointStorage;
import org.apache.flink.runtime.state.storage.FileSystemCheckpointStorage;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SerializedValue;

/** A job's options. It has carried them as a configuration since 1.19, and before as objects. */
public final class JobOptions {

  private static final FlinkMethod<Enum<?>> MODE =
      FlinkClass.of(CheckpointConfig.class)
          .method(
              FlinkVersion.isAtLeast("1.20")
                  ? "getCheckpointingConsistencyMode"
                  : "getCheckpointingMode",
              0);
  private static final FlinkField<SerializedValue<CheckpointStorage>> STORAGE =
      FlinkClass.of(JobCheckpointingSettings.class)
          .before("1.19")
          .field("defaultCheckpointStorage");
  private static final FlinkField<String> TASK_STORAGE_KEY =
      FlinkClass.of(StreamConfig.class).before("1.19").field("CHECKPOINT_STORAGE");

  private JobOptions() {}

  /** Overrules options of a job's execution, such as its restarts. */
  public static void set(StreamGraph graph, Configuration options, ClassLoader loader) {
    if (FlinkVersion.isAtLeast("1.19")) {
      graph.getJobConfiguration().addAll(options);
    }
    graph.getExecutionConfig().configure(options, loader);
  }

  public static boolean isAtLeastOnce(CheckpointConfig checkpoints) {
    return MODE.call(checkpoints).name().equals("AT_LEAST_ONCE");
  }

  /**
   * Has a job write its checkpoints to files: to a folder of its own if it has one, since its test
   * may look there, and otherwise to the given one.
   */
  public static void checkpointToFiles(JobGraph graph, String folder) {
    Configuration options = graph.getJobConfiguration();
    if (!graph.isCheckpointingEnabled()
        || options.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY).isEmpty()) {
      options.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder);
    }
    options.set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem");
    JobCheckpointingSettings settings = graph.getCheckpointingSettings();
    if (STORAGE.isIn(settings)
        && (!graph.isCheckpointingEnabled() || STORAGE.getNullable(settings) == null)) {
      CheckpointStorage storage = new FileSystemCheckpointStorage(folder);
      try {
        STORAGE.set(settings, new SerializedValue<>(storage));
        for (JobVertex vertex : graph.getVertices()) {
          InstantiationUtil.writeObjectToConfig(
              storage, vertex.getConfiguration(), TASK_STORAGE_KEY.get(null));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
