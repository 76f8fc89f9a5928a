package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.Check;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/** Keeps a listener's exception from the job. After one, the listener hears nothing more. */
final class GuardedListener implements OperatorProbe.RecordListener {

  private final OperatorProbe.RecordListener listener;
  private final Examination examination;
  private final List<Check> checks;
  private boolean working = true;

  GuardedListener(OperatorProbe.RecordListener listener, Examination examination) {
    this.listener = listener;
    this.examination = examination;
    checks = listener.serves();
  }

  @Override
  public List<Check> serves() {
    return checks;
  }

  @Override
  public void opened() {
    tell(listener::opened);
  }

  // The calls for each record make no lambda, which is slow under the first-tier compiler.
  @Override
  public void before(int input, StreamRecord<Object> record) {
    try {
      if (working) {
        listener.before(input, record);
      }
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      stop(e);
    }
  }

  @Override
  public void after(int input, StreamRecord<Object> record) {
    try {
      if (working) {
        listener.after(input, record);
      }
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      stop(e);
    }
  }

  @Override
  public void beforeWatermark(int input, long watermark) {
    tell(() -> listener.beforeWatermark(input, watermark));
  }

  @Override
  public void emits(@Nullable OutputTag<?> tag, StreamRecord<Object> record) {
    try {
      if (working) {
        listener.emits(tag, record);
      }
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      stop(e);
    }
  }

  @Override
  public void emitsWatermark(long watermark) {
    tell(() -> listener.emitsWatermark(watermark));
  }

  private void stop(Throwable failure) {
    working = false;
    examination.failed(checks, failure);
  }

  private void tell(RunnableWithException news) {
    working = working && examination.guard(checks, news);
  }
}
