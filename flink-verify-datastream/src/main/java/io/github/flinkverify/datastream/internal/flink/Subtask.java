package io.github.flinkverify.datastream.internal.flink;

import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/** A task's place in its job. Flink's own type for that became an interface in 1.19. */
public record Subtask(int index, int parallelism, int maxParallelism, int attempt) {

  private static final FlinkClass INFO = FlinkClass.of(TaskInfo.class);
  private static final FlinkMethod<Integer> INDEX = INFO.method("getIndexOfThisSubtask", 0);
  private static final FlinkMethod<Integer> PARALLELISM =
      INFO.method("getNumberOfParallelSubtasks", 0);
  private static final FlinkMethod<Integer> MAX_PARALLELISM =
      INFO.method("getMaxNumberOfParallelSubtasks", 0);
  private static final FlinkMethod<Integer> ATTEMPT = INFO.method("getAttemptNumber", 0);
  private static final FlinkField<Environment> ENVIRONMENT =
      FlinkClass.of(StreamingRuntimeContext.class).field("taskEnvironment");

  public static Subtask of(StreamTask<?, ?> task) {
    return of(task.getEnvironment());
  }

  public static Subtask of(StreamingRuntimeContext context) {
    return of(ENVIRONMENT.get(context));
  }

  private static Subtask of(Environment environment) {
    Object info = environment.getTaskInfo();
    return new Subtask(
        INDEX.call(info), PARALLELISM.call(info), MAX_PARALLELISM.call(info), ATTEMPT.call(info));
  }
}
