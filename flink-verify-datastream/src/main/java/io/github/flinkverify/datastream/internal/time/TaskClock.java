package io.github.flinkverify.datastream.internal.time;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.datastream.internal.flink.TtlClocks;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.jspecify.annotations.Nullable;

/** The processing time that one task's operators see: the system's, or a manual clock's. */
public final class TaskClock extends org.apache.flink.util.clock.Clock {

  private final Object task;
  private @Nullable ManualClock manual;

  public TaskClock(Object task, @Nullable ManualClock manual) {
    this.task = task;
    this.manual = manual;
  }

  /** Puts the task on a clock that only the caller moves, before its operators set any timer. */
  public ManualClock takeOver() {
    if (manual == null) {
      manual = new ManualClock(System.currentTimeMillis());
    }
    return manual;
  }

  /** Puts an operator's time service on this clock. */
  public ProcessingTimeService serve(ProcessingTimeService real) {
    Forwarding.Interceptor once =
        (arguments, original) ->
            manual == null
                ? original.call(arguments)
                : manual.register((Long) arguments[0], 0, task, callback(arguments[1]));
    Forwarding.Interceptor repeating =
        (arguments, original) ->
            manual == null
                ? original.call(arguments)
                : manual.register(
                    manual.now() + (Long) arguments[1],
                    (Long) arguments[2],
                    task,
                    callback(arguments[0]));
    return Forwarding.wrap(
        ProcessingTimeService.class,
        real,
        Map.of(
            "getCurrentProcessingTime", (arguments, original) -> absoluteTimeMillis(),
            "getClock", (arguments, original) -> this,
            "registerTimer", once,
            "scheduleAtFixedRate", repeating,
            "scheduleWithFixedDelay", repeating));
  }

  /** Puts the time to live of a backend's states on this clock. */
  public StateBackend serve(StateBackend backend) {
    return TtlClocks.use(backend, this::absoluteTimeMillis);
  }

  @Override
  public long absoluteTimeMillis() {
    return manual == null ? System.currentTimeMillis() : manual.now();
  }

  @Override
  public long relativeTimeMillis() {
    return TimeUnit.NANOSECONDS.toMillis(relativeTimeNanos());
  }

  @Override
  public long relativeTimeNanos() {
    return manual == null ? System.nanoTime() : TimeUnit.MILLISECONDS.toNanos(manual.now());
  }

  private static ProcessingTimeCallback callback(Object argument) {
    return (ProcessingTimeCallback) argument;
  }
}
