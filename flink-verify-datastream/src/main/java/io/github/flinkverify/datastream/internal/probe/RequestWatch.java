package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Fails a job whose async I/O operator waits for a request that its timeout has not ended. */
final class RequestWatch {

  private static final long MARGIN_MILLIS = 1_000;

  private final OperatorProbe probe;
  private final MailboxExecutor mailbox;
  private long standing = -1;
  private long since;

  /** A watch that uses the operator's own mailbox, which runs even while the operator waits. */
  RequestWatch(OperatorProbe probe, MailboxExecutor mailbox) {
    this.probe = probe;
    this.mailbox = mailbox;
  }

  /** Called on another thread, which can only suspect. The task's own thread then makes sure. */
  void tick() {
    long timeout = Operators.requestTimeout(probe.operator());
    if (timeout <= 0 || !probe.task().deployment().isOpen()) {
      return;
    }
    long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    long current = standing();
    if (current != standing || current < 0) {
      standing = current;
      since = now;
    } else if ((now - since - MARGIN_MILLIS) / 2 > timeout) {
      since = now;
      try {
        mailbox.execute(() -> failIfStill(current, timeout), "flink-verify checks requests");
      } catch (RejectedExecutionException e) {
        // The task has ended.
      }
    }
  }

  private long standing() {
    int pending = Operators.pendingRequests(probe.operator());
    return pending == 0 ? -1 : (probe.recordsIn() << 20) + pending;
  }

  private void failIfStill(long suspected, long timeout) {
    if (standing() == suspected) {
      probe.task().job().report(new Evidence.StuckRequest(probe.node().label(), timeout));
      throw new SuppressRestartsException(
          new TimeoutException(
              "A request of \""
                  + probe.node().label()
                  + "\" was never completed, not even by its timeout."));
    }
  }
}
