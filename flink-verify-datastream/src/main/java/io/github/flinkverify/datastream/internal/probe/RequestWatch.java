package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.AsyncRequests;
import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/**
 * Follows the requests of an async I/O operator that its function's {@code timeout} has left open.
 * A fallback may still complete one, so it is stuck only once nothing can, or if the job ends while
 * it waits for that.
 */
final class RequestWatch {

  private final OperatorProbe probe;
  private final MailboxExecutor mailbox;
  private final Queue<Request> open = new ConcurrentLinkedQueue<>();
  private volatile boolean completesLater;
  private long ticks;

  private record Request(WeakReference<ResultFuture<?>> result, AtomicBoolean completed) {}

  /** A watch that uses the operator's own mailbox, which runs even while the operator waits. */
  RequestWatch(OperatorProbe probe, MailboxExecutor mailbox) {
    this.probe = probe;
    this.mailbox = mailbox;
  }

  /** The time service for the operator, whose timers are its timeouts and retries. */
  ProcessingTimeService serve(ProcessingTimeService real) {
    Forwarding.Interceptor register =
        (arguments, original) -> {
          ProcessingTimeCallback timer = (ProcessingTimeCallback) arguments[1];
          ProcessingTimeCallback watched =
              time ->
                  AsyncRequests.fire(
                      probe.operator(), () -> timer.onProcessingTime(time), this::timedOut);
          return real.registerTimer((Long) arguments[0], watched);
        };
    return Forwarding.wrap(ProcessingTimeService.class, real, Map.of("registerTimer", register));
  }

  /** Called on another thread, every few milliseconds. */
  void tick() {
    forgetCompleted();
    if (open.isEmpty()) {
      ticks = 0;
    } else if (Long.bitCount(++ticks) == 1 && ticks > 4) {
      // Only a collection shows whether anything still holds the result. They come ever more
      // rarely.
      System.gc();
    }
    if (open.stream()
        .anyMatch(request -> request.result().get() == null && !request.completed().get())) {
      open.clear();
      try {
        mailbox.execute(this::fail, "flink-verify ends a job that cannot");
      } catch (RejectedExecutionException e) {
        // The task has ended.
      }
    }
  }

  /** Called as the task ends. */
  void close(boolean crashed, boolean inputEnded) {
    forgetCompleted();
    if (open.isEmpty() || crashed || completesLater) {
      return;
    }
    if (inputEnded || AsyncRequests.isFull(probe.operator())) {
      report();
    } else {
      probe
          .task()
          .job()
          .report(
              Omission.inconclusive(
                      Check.STALLED_WATERMARK,
                      "the job ended while a request that had timed out was still open")
                  .of("for \"" + probe.node().label() + "\""));
    }
  }

  private void timedOut(ResultFuture<?> result, AtomicBoolean completed) {
    if (!completed.get()) {
      open.add(new Request(new WeakReference<>(result), completed));
    }
  }

  private void forgetCompleted() {
    if (open.removeIf(request -> request.completed().get())) {
      completesLater = true;
    }
  }

  private void report() {
    probe
        .task()
        .job()
        .report(
            new Evidence.StuckRequest(
                probe.node().label(), AsyncRequests.timeoutMillis(probe.operator())));
  }

  private void fail() {
    report();
    throw new SuppressRestartsException(
        new TimeoutException(
            "A request of \""
                + probe.node().label()
                + "\" can never be completed, and its timeout has left it open."));
  }
}
