package io.github.flinkverify.datastream.internal.flink;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperator;
import org.apache.flink.streaming.api.operators.async.queue.StreamElementQueue;
import org.apache.flink.util.function.RunnableWithException;

/** The requests of an async I/O operator, which has no metric or hook for them. */
public final class AsyncRequests {

  private static final FlinkClass OPERATOR = FlinkClass.of(AsyncWaitOperator.class);
  private static final FlinkField<StreamElementQueue<?>> QUEUE = OPERATOR.field("queue");
  private static final FlinkField<Integer> CAPACITY = OPERATOR.field("capacity");
  private static final FlinkField<Long> TIMEOUT = OPERATOR.field("timeout");
  private static final FlinkField<AtomicBoolean> COMPLETED =
      FlinkClass.named(AsyncWaitOperator.class.getName() + "$ResultHandler").field("completed");
  private static final FlinkField<Object> RETRIED =
      FlinkClass.named(AsyncWaitOperator.class.getName() + "$RetryableResultHandlerDelegator")
          .field("resultHandler");

  private AsyncRequests() {}

  /** Hears of a request that the function's {@code timeout} has just returned from. */
  public interface TimeoutListener {
    /** The flag does not keep the result from being collected. */
    void timedOut(ResultFuture<?> result, AtomicBoolean completed);
  }

  /** Whether the operator has no room for a further record. */
  public static boolean isFull(Object operator) {
    return pending(operator) >= CAPACITY.get(operator);
  }

  public static long timeoutMillis(Object operator) {
    return TIMEOUT.get(operator);
  }

  /**
   * Runs one of the operator's timers, and tells of the request that it times out, if any. The
   * function is replaced only for that time, since Flink also looks at which interfaces it has.
   */
  @SuppressWarnings("unchecked")
  public static void fire(Object operator, RunnableWithException timer, TimeoutListener listener)
      throws Exception {
    AsyncFunction<Object, Object> own =
        (AsyncFunction<Object, Object>) Operators.USER_FUNCTION.get(operator);
    Operators.USER_FUNCTION.set(operator, new Listening(own, listener));
    try {
      timer.run();
    } finally {
      Operators.USER_FUNCTION.set(operator, own);
    }
  }

  static int pending(Object operator) {
    return OPERATOR.isInstance(operator) ? QUEUE.get(operator).size() : 0;
  }

  private record Listening(AsyncFunction<Object, Object> own, TimeoutListener listener)
      implements AsyncFunction<Object, Object> {
    @Override
    public void asyncInvoke(Object input, ResultFuture<Object> result) throws Exception {
      own.asyncInvoke(input, result);
    }

    @Override
    public void timeout(Object input, ResultFuture<Object> result) throws Exception {
      own.timeout(input, result);
      listener.timedOut(result, COMPLETED.get(RETRIED.isIn(result) ? RETRIED.get(result) : result));
    }
  }
}
