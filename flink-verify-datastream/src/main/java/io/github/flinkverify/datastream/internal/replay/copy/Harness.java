package io.github.flinkverify.datastream.internal.replay.copy;

import io.github.flinkverify.datastream.internal.flink.Subtask;
import io.github.flinkverify.datastream.internal.flink.TtlClocks;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;
import org.apache.flink.runtime.checkpoint.TaskStateSnapshot;
import org.apache.flink.runtime.io.disk.iomanager.IOManager;
import org.apache.flink.runtime.io.disk.iomanager.IOManagerAsync;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.runtime.state.TestTaskStateManager;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializerImpl;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.apache.flink.streaming.runtime.tasks.mailbox.TaskMailbox;
import org.apache.flink.streaming.util.MockStreamTaskBuilder;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes the tasks that the copies of one job run in. They all belong to the thread that made this.
 */
public final class Harness implements AutoCloseable {
  private static final long MANAGED_MEMORY = 128 << 20;

  private final ClassLoader loader;
  private final ExecutionConfig config;
  private final boolean periodicWatermarks;
  private final IOManager files = new IOManagerAsync();

  /** A harness that is configured as the task of an observed operator was. */
  public Harness(OperatorProbe observed) throws Exception {
    loader = OperatorLog.loader();
    config = InstantiationUtil.clone(observed.task().task().getExecutionConfig(), loader);
    // Generators are asked after each record, so no timer need ask them.
    config.setAutoWatermarkInterval(0);
    periodicWatermarks = observed.task().job().plan().hasPeriodicWatermarks();
  }

  /** Opens a task whose operators hold all keys. */
  Task task(long now, @Nullable TaskStateSnapshot restored) throws Exception {
    return new Task(now, restored, 0, 1, 1);
  }

  /** Opens a task in the place of an observed operator's own. */
  Task taskLike(OperatorProbe observed, long now) throws Exception {
    Subtask own = Subtask.of(observed.task().task());
    return new Task(now, null, own.index(), own.parallelism(), own.maxParallelism());
  }

  @Override
  public void close() throws IOException {
    try {
      files.close();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  /** A task with no thread, network or clock of its own. */
  final class Task {
    final Work work = new Work();
    final TestProcessingTimeService clock =
        new TestProcessingTimeService() {
          @Override
          public ScheduledFuture<?> registerTimer(long time, ProcessingTimeCallback callback) {
            return super.registerTimer(
                time,
                due -> {
                  work.clockTimer();
                  callback.onProcessingTime(due);
                });
          }
        };
    final StreamTask<Object, ?> flink;
    final StreamTaskStateInitializerImpl state;
    private final MailboxExecutor mailbox;

    @SuppressWarnings("unchecked")
    private Task(
        long now,
        @Nullable TaskStateSnapshot restored,
        int subtask,
        int parallelism,
        int maxParallelism)
        throws Exception {
      clock.setCurrentTime(now);
      TestTaskStateManager checkpoints = new TestTaskStateManager();
      if (restored != null) {
        checkpoints.setReportedCheckpointId(1);
        checkpoints.setJobManagerTaskStateSnapshotsByCheckpointId(Map.of(1L, restored));
      }
      MockEnvironment environment =
          MockEnvironment.builder()
              .setTaskName("flink-verify replay")
              .setExecutionConfig(config)
              .setUserCodeClassLoader(loader)
              .setIOManager(files)
              .setManagedMemorySize(MANAGED_MEMORY)
              .setTaskStateManager(checkpoints)
              .setSubtaskIndex(subtask)
              .setParallelism(parallelism)
              .setMaxParallelism(maxParallelism)
              .build();
      state = new StreamTaskStateInitializerImpl(environment, new HashMapStateBackend());
      TtlClocks.use(state, clock::getCurrentProcessingTime);
      flink =
          new MockStreamTaskBuilder(environment)
              .setExecutionConfig(config)
              .setStreamTaskStateInitializer(state)
              .setTimerService(clock)
              .build();
      mailbox = flink.getMailboxExecutorFactory().createExecutor(TaskMailbox.MIN_PRIORITY);
    }

    ClassLoader loader() {
      return loader;
    }

    boolean asksForWatermarks() {
      return periodicWatermarks;
    }

    long now() {
      return clock.getCurrentProcessingTime();
    }

    /** Moves the clock on. Timers that are due by then fire late, as after a pause. */
    void advanceTo(long time) throws Exception {
      if (time > now()) {
        clock.setCurrentTime(time);
      }
    }

    void runMails() {
      while (mailbox.tryYield()) {
        work.step();
      }
    }
  }
}
