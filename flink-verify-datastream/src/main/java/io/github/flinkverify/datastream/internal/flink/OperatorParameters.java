package io.github.flinkverify.datastream.internal.flink;

import java.util.function.Supplier;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.operators.coordination.OperatorEventDispatcher;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/** What an operator is made with. Its mailbox has been a part of that since 1.20. */
public final class OperatorParameters {

  private OperatorParameters() {}

  /** An executor like the one that the task offers to the operator. */
  public static MailboxExecutor mailbox(StreamOperatorParameters<?> parameters) {
    return parameters
        .getContainingTask()
        .getMailboxExecutorFactory()
        .createExecutor(parameters.getStreamConfig().getChainIndex());
  }

  /** The same parameters, with another output, clock and mailbox. */
  @SuppressWarnings("unchecked")
  public static StreamOperatorParameters<Object> with(
      StreamOperatorParameters<Object> given,
      Output<StreamRecord<Object>> output,
      Supplier<ProcessingTimeService> clock,
      MailboxExecutor mailbox)
      throws ReflectiveOperationException {
    StreamTask<?, ?> task = given.getContainingTask();
    StreamConfig config = given.getStreamConfig();
    OperatorEventDispatcher events = given.getOperatorEventDispatcher();
    return FlinkVersion.isAtLeast("1.20")
        ? new StreamOperatorParameters<>(task, config, output, clock, events, mailbox)
        : StreamOperatorParameters.class
            .getConstructor(
                StreamTask.class,
                StreamConfig.class,
                Output.class,
                Supplier.class,
                OperatorEventDispatcher.class)
            .newInstance(task, config, output, clock, events);
  }
}
