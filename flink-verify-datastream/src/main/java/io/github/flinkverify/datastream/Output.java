package io.github.flinkverify.datastream;

import io.github.flinkverify.datastream.internal.script.ScriptedOutput;
import java.time.Instant;
import java.util.List;

/**
 * What a scripted job has emitted on one stream.
 *
 * <p>The order is the same at any parallelism. What one record or watermark sets off comes before
 * what the next does. Within that, each key's records keep their order, and the keys are merged by
 * timestamp and then by the records' text.
 */
public final class Output<T> {

  private final ScriptedOutput<T> drain;

  Output(ScriptedOutput<T> drain) {
    this.drain = drain;
  }

  /** Removes and returns the records emitted since the last take. */
  public List<T> take() {
    return drain.take().stream().map(ScriptedOutput.Emitted::value).toList();
  }

  /** The same, with each record's event time. */
  public List<Timestamped<T>> takeTimestamped() {
    return drain.take().stream()
        .map(it ->
            new Timestamped<>(
                it.value(),
                it.timestamp() == Long.MIN_VALUE ? null : Instant.ofEpochMilli(it.timestamp())))
        .toList();
  }
}
