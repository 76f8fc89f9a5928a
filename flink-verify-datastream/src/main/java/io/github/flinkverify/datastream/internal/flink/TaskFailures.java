package io.github.flinkverify.datastream.internal.flink;

import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.taskmanager.RuntimeEnvironment;
import org.apache.flink.runtime.taskmanager.Task;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.SubtaskCheckpointCoordinator;

/** How a task fails and checkpoints. Flink tells only its job master, and cannot stage either. */
public final class TaskFailures {
  private static final FlinkField<Task> TASK =
      FlinkClass.of(RuntimeEnvironment.class).field("containingTask");
  private static final FlinkField<SubtaskCheckpointCoordinator> CHECKPOINTS =
      FlinkClass.of(StreamTask.class).field("subtaskCheckpointCoordinator");

  private TaskFailures() {}

  /** Tells of the exception that a task ends with, if it is not cancelled. */
  public static void whenFailed(StreamTask<?, ?> task, Consumer<Throwable> listener) {
    Task container = TASK.get(task.getEnvironment());
    container
        .getTerminationFuture()
        .thenAccept(state -> {
          Throwable cause = container.getFailureCause();
          if (state == ExecutionState.FAILED && cause != null) {
            listener.accept(cause);
          }
        });
  }

  /** Intercepts the task's snapshots, and the news that a checkpoint has completed. */
  public static void interceptCheckpoints(
      StreamTask<?, ?> task, Forwarding.Interceptor snapshot, Forwarding.Interceptor completed) {
    CHECKPOINTS.set(
        task,
        Forwarding.wrap(
            SubtaskCheckpointCoordinator.class,
            CHECKPOINTS.get(task),
            Map.of("checkpointState", snapshot, "notifyCheckpointComplete", completed)));
  }
}
