package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.CheckpointTiming;
import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.Subtask;
import io.github.flinkverify.datastream.internal.flink.TaskFailures;
import io.github.flinkverify.datastream.internal.flink.Tasks;
import io.github.flinkverify.datastream.internal.pace.InFlight;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.time.TaskClock;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.checkpoint.CheckpointMetaData;
import org.apache.flink.runtime.io.network.api.writer.RecordWriter;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.io.DataInputStatus;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.mailbox.TaskMailbox;
import org.jspecify.annotations.Nullable;

/**
 * Watches one task, and reports to the deployment's {@link InFlight} whenever the task runs out of
 * work.
 */
public final class TaskProbe {

  private final Deployment deployment;
  private final StreamTask<?, ?> task;
  private final Subtask place;
  private final MailboxExecutor mailbox;
  private final InFlight.Account account;
  private final List<RecordWriter<?>> writers;
  private final TaskClock clock;
  private final List<OperatorProbe> chain = new ArrayList<>();
  private final Map<String, Accumulator<?, ?>> accumulatorsAtCheckpoint = new HashMap<>();
  private volatile boolean silenced;
  private volatile boolean setTimers;
  private boolean opened;
  private boolean drained;
  private boolean willSettle;
  private boolean settling;
  private boolean closing;
  private volatile boolean failed;

  TaskProbe(Deployment deployment, StreamTask<?, ?> task) {
    this.deployment = deployment;
    this.task = task;
    place = Subtask.of(task);
    mailbox = task.getMailboxExecutorFactory().createExecutor(TaskMailbox.MIN_PRIORITY);
    account = deployment.inFlight().new Account();
    clock = new TaskClock(this, job().clock());
    // A batch job is never quiet before its end, and Flink looks at the class of its partitions.
    writers = job().plan().isBatch() ? List.of() : Tasks.tapOutputs(task, this::wrote);
    StateBackend backend = Tasks.stateBackend(task);
    if (job().request().condition().has(Condition.Change.OTHER_STATE_BACKEND)) {
      backend = Backends.other(backend, task, job().takesNoSnapshot());
      job()
          .report(
              new Evidence.Applied(
                  "", Check.STATE_BACKEND.id(), "", "on " + backend.getClass().getSimpleName()));
    }
    Tasks.useStateBackend(task, job().clock() == null ? backend : clock.serve(backend));
    Tasks.trim(
        task,
        job().plan().restoresOwnSavepoint()
            || CheckpointTiming.isUnaligned(job().plan().graph())
            || deployment.failedOver());
    Tasks.beforeClose(task, this::close);
    // The first mail runs when the operators have opened, and before any input.
    mailbox.execute(this::open, "flink-verify opens");
  }

  /** Runs an action on the task's thread, between records, and reports what it set off. */
  public <T> CompletableFuture<T> ask(Callable<T> action) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    try {
      mailbox.execute(
          () -> {
            willSettle = true;
            try {
              T result = action.call();
              settle();
              answer.complete(result);
            } finally {
              willSettle = false;
              deployment.inFlight().wake();
            }
          },
          "flink-verify asks");
    } catch (RejectedExecutionException e) {
      answer.completeExceptionally(e);
    }
    return answer;
  }

  /**
   * Tells the task that a snapshot is complete, unless it has heard, and completes when it has
   * acted.
   */
  public CompletableFuture<?> notifyComplete(long checkpoint) {
    task.notifyCheckpointCompleteAsync(checkpoint);
    return ask(() -> checkpoint);
  }

  /** Fails the task as an exception on one of its threads does. */
  public void fail(Throwable cause) {
    task.getEnvironment().failExternally(cause);
  }

  /** Whether an operator of its chain has waited for processing time. */
  public boolean hasSetTimers() {
    return setTimers;
  }

  /** An operator's time service, watched for timers. */
  ProcessingTimeService notingTimers(ProcessingTimeService time) {
    return Forwarding.wrap(
        ProcessingTimeService.class,
        time,
        Map.of(
            "registerTimer",
            (arguments, original) -> {
              setTimers = true;
              return original.call(arguments);
            }));
  }

  /** Whether it begins with a source. */
  public boolean isSource() {
    return !chain.isEmpty() && chain.get(0).node().isSource();
  }

  /** The accumulators that its functions have added to, without what a failure took back. */
  public Map<String, Accumulator<?, ?>> accumulators() {
    return deployment.isTakenBack()
        ? accumulatorsAtCheckpoint
        : task.getEnvironment().getAccumulatorRegistry().getUserMap();
  }

  /** The number of key groups that its state is spread over. */
  public int maxParallelism() {
    return place.maxParallelism();
  }

  /** The label of its first operator, if it ended with an exception of its own. */
  public Optional<String> failedAt() {
    return failed && !chain.isEmpty() ? Optional.of(chain.get(0).node().label()) : Optional.empty();
  }

  OperatorProbe add(StreamOperatorParameters<Object> parameters) {
    OperatorProbe probe =
        new OperatorProbe(
            this, job().plan().node(parameters.getStreamConfig().getVertexID()), parameters, chain);
    chain.add(probe);
    job().listeners().forEach(listener -> listener.making(probe));
    chain.sort(Comparator.comparingInt(it -> it.node().index()));
    return probe;
  }

  public JobProbe job() {
    return deployment.job();
  }

  public Deployment deployment() {
    return deployment;
  }

  public StreamTask<?, ?> task() {
    return task;
  }

  public TaskClock clock() {
    return clock;
  }

  MailboxExecutor mailbox() {
    return mailbox;
  }

  int subtask() {
    return place.index();
  }

  /** Whether its real work is over, so that nothing it emits may go anywhere. */
  boolean isClosing() {
    return closing || silenced;
  }

  /** What orders the output that is being emitted: the current key, the subtask, or nothing. */
  @Nullable Object currentGroup() {
    OperatorProbe head = chain.get(0);
    if (head.node().role() == Node.Role.COLLECTOR) {
      return null;
    }
    return head.isKeyed() ? ((StreamOperator<?>) head.operator()).getCurrentKey() : subtask();
  }

  /** A mailbox whose mails are followed by a report, since a result may emit nothing. */
  MailboxExecutor settlingAfter(MailboxExecutor own) {
    Forwarding.Interceptor execute =
        (arguments, original) -> {
          original.call(arguments);
          settleSoon();
          return null;
        };
    return Forwarding.wrap(MailboxExecutor.class, own, Map.of("execute", execute));
  }

  /** Holds a record that is behind its own watermark until all before it has been processed. */
  void beforeStraggler() throws InterruptedException {
    OperatorProbe head = chain.get(0);
    if (hasRequests()) {
      // Their results need this very thread.
      return;
    }
    if (head.node().isFed()) {
      settle();
      deployment.inFlight().awaitQuiet(job().request().settings().timeout());
    } else if (head.node().isSource()) {
      head.origin().beforeStraggler();
    } else {
      deployment.stragglerBeyondItsSource();
    }
  }

  /** Flushes what the task has written, and reports it. */
  void settle() {
    if (settling || closing) {
      return;
    }
    settling = true;
    try {
      for (OperatorProbe probe : chain) {
        probe.flush();
      }
      if (account.hasWritten()) {
        writers.forEach(RecordWriter::flushAll);
      }
      account.settle(hasRequests());
    } finally {
      settling = false;
    }
  }

  private boolean hasRequests() {
    for (OperatorProbe probe : chain) {
      if (Operators.pendingRequests(probe.operator()) > 0) {
        return true;
      }
    }
    return false;
  }

  private void wrote(int elements) {
    if (account.wrote(elements) && !willSettle && !settling) {
      settleSoon();
    }
  }

  void settleSoon() {
    try {
      mailbox.execute(this::settle, "flink-verify settles");
    } catch (RejectedExecutionException e) {
      // The task is ending, and reports when it closes.
    }
  }

  private void open() throws Exception {
    OperatorProbe head =
        chain.stream()
            .filter(probe -> probe.node().streamId() == task.getConfiguration().getVertexID())
            .findFirst()
            .orElseThrow();
    Tasks.tapInputs(task, head::inputTap, account::consumed);
    Tasks.interceptInput(
        task,
        (arguments, original) -> {
          willSettle = true;
          Object status = original.call(arguments);
          willSettle = false;
          if (status != DataInputStatus.MORE_AVAILABLE) {
            settle();
          }
          if (status == DataInputStatus.END_OF_INPUT && drained) {
            // The operators have finished, and their state is closed before the task cleans up.
            closing = true;
            closeProbes(false);
            closing = false;
          }
          drained |= status == DataInputStatus.END_OF_DATA;
          return status;
        });
    for (int i = chain.size() - 1; i >= 0; i--) {
      chain.get(i).open();
    }
    for (OperatorProbe probe : chain) {
      job().listeners().forEach(listener -> listener.opened(probe));
    }
    if (!job().plan().isBatch()) {
      TaskFailures.interceptCheckpoints(
          task,
          this::snapshot,
          (arguments, original) ->
              deployment.staged().kind() == StagedCheckpoint.Kind.LAST_UNNOTIFIED
                  ? null
                  : original.call(arguments));
    }
    opened = true;
    settle();
    deployment.taskOpened();
  }

  private @Nullable Object snapshot(Object[] arguments, Forwarding.Original original)
      throws Throwable {
    StagedCheckpoint staged = deployment.staged();
    if (staged.abortsAtThis(deployment.layout().tasks())) {
      task.getEnvironment()
          .declineCheckpoint(
              ((CheckpointMetaData) arguments[0]).getCheckpointId(),
              new CheckpointException(
                  CheckpointFailureReason.CHECKPOINT_DECLINED_ON_CANCELLATION_BARRIER));
    }
    if (staged.kind() == StagedCheckpoint.Kind.ABORTED_HALF_WAY
        && writers.isEmpty()
        && !isSource()) {
      return null;
    }
    if (staged.isRestorePoint() && isSource()) {
      chain.get(0).origin().beforeRestorePoint();
    }
    original.call(arguments);
    if (staged.isRestorePoint()) {
      task.getEnvironment()
          .getAccumulatorRegistry()
          .getUserMap()
          .forEach((name, accumulator) -> accumulatorsAtCheckpoint.put(name, accumulator.clone()));
      chain.forEach(probe -> probe.tap().markRestorePoint());
      silenced = staged.isSilencing();
    }
    for (OperatorProbe probe : chain) {
      for (InstanceListener listener : job().listeners()) {
        try {
          listener.snapshotted(probe, staged.isRestorePoint());
        } catch (Exception e) {
          job().report(Omission.ownFailure(Check.RECOVERY.id(), e));
        }
      }
    }
    return null;
  }

  private void closeProbes(boolean crashed) {
    for (OperatorProbe probe : chain) {
      probe.close(crashed);
      job().listeners().forEach(listener -> listener.closing(probe));
    }
  }

  private void close() {
    closing = true;
    failed = task.isFailing();
    if (opened && !Tasks.hasClosedOperators(task)) {
      closeProbes(deployment.crashed());
    }
    // A step must not take a task's death for quiet.
    if (!failed) {
      account.settle(false);
    }
  }
}
