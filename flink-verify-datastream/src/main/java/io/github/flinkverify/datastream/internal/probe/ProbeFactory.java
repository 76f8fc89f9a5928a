package io.github.flinkverify.datastream.internal.probe;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.OperatorParameters;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.output.CollectingSink;
import io.github.flinkverify.datastream.internal.plan.Node;
import java.io.IOException;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperatorFactory;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeServiceAware;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.StreamTaskException;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for an operator's factory. It makes the real operator, with a tapped output and clock.
 */
public final class ProbeFactory
    implements StreamOperatorFactory<Object>, ProcessingTimeServiceAware {

  private static final long serialVersionUID = 1L;

  private final byte[] original;
  private transient @Nullable ProcessingTimeService time;

  public ProbeFactory(byte[] original) {
    this.original = original;
  }

  @Override
  public void setProcessingTimeService(ProcessingTimeService service) {
    time = service;
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T extends StreamOperator<Object>> T createStreamOperator(
      StreamOperatorParameters<Object> parameters) {
    StreamTask<?, ?> task = parameters.getContainingTask();
    TaskProbe taskProbe = Deployment.of(task.getEnvironment().getJobID()).task(task);
    OperatorProbe probe = taskProbe.add(parameters);
    try {
      StreamOperator<Object> operator = create(parameters, taskProbe, probe);
      probe.made(operator);
      return (T) operator;
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new StreamTaskException("Cannot instantiate user function.", e);
    }
  }

  private StreamOperator<Object> create(
      StreamOperatorParameters<Object> given, TaskProbe task, OperatorProbe probe)
      throws Exception {
    if (probe.node().role() == Node.Role.COLLECTOR) {
      return new CollectingSink(
          given,
          task.job().collectedOutput(probe.node()),
          task::currentGroup,
          task.deployment().failedOver());
    }
    StreamOperatorFactory<Object> factory =
        load(given.getContainingTask().getUserCodeClassLoader());
    // A request's timeout races a real service, so it stays on the real clock.
    boolean async = factory instanceof AsyncWaitOperatorFactory;
    ProcessingTimeService clock =
        async
            ? probe.requests().serve(requireNonNull(time))
            : task.clock()
                .serve(
                    probe.node().isOrigin()
                        ? requireNonNull(time)
                        : task.notingTimers(requireNonNull(time)));
    MailboxExecutor own = OperatorParameters.mailbox(given);
    MailboxExecutor mailbox = async ? task.settlingAfter(own) : own;
    Operators.giveMailbox(factory, mailbox);
    if (factory instanceof ProcessingTimeServiceAware aware) {
      aware.setProcessingTimeService(clock);
    }
    return factory.createStreamOperator(
        OperatorParameters.with(given, probe.tap().output(), () -> clock, mailbox));
  }

  @Override
  public void setChainingStrategy(ChainingStrategy strategy) {
    throw new UnsupportedOperationException("The job has been chained already.");
  }

  @Override
  public ChainingStrategy getChainingStrategy() {
    throw new UnsupportedOperationException("The job has been chained already.");
  }

  @Override
  @SuppressWarnings("rawtypes")
  public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
    try {
      return load(loader).getStreamOperatorClass(loader);
    } catch (IOException | ClassNotFoundException e) {
      throw new StreamTaskException("Cannot instantiate user function.", e);
    }
  }

  private StreamOperatorFactory<Object> load(ClassLoader loader)
      throws IOException, ClassNotFoundException {
    return InstantiationUtil.deserializeObject(original, loader);
  }
}
