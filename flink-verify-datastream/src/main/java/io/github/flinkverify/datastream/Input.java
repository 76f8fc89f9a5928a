package io.github.flinkverify.datastream;

import io.github.flinkverify.datastream.internal.script.ScriptedInput;
import java.util.function.ToLongFunction;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * A parallel source that a script feeds.
 *
 * <p>Its watermarks come from the script: the job's timestamp assigners apply, and its watermark
 * generators do not. After {@link #jobWatermarks()} it is the other way round. It is never both.
 * Set an input up before the first step.
 */
public final class Input<T> extends Sender<T> {

  Input(ScriptedInput<T> feed) {
    super(feed, ScriptedInput.ANY);
  }

  /** The stream to build the job on. */
  public DataStream<T> stream() {
    return feed.stream();
  }

  /** Stamps each record, for a job that expects its source to have done so. */
  public Input<T> timestamps(ToLongFunction<? super T> millis) {
    feed.useTimestamps(millis);
    return this;
  }

  /**
   * Takes watermarks from the job's own strategy, which is asked after each record. Unless {@link
   * #partitions} is called, the input is then one partition up to that strategy, so that its
   * watermarks are the same at any parallelism.
   */
  public Input<T> jobWatermarks() {
    feed.useJobWatermarks(null);
    return this;
  }

  /** The same, for a job that would give this strategy to its source. */
  public Input<T> jobWatermarks(WatermarkStrategy<T> strategy) {
    feed.useJobWatermarks(strategy);
    return this;
  }

  /** Sets the number of partitions, which is otherwise the test's parallelism. */
  public Input<T> partitions(int count) {
    feed.usePartitions(count);
    return this;
  }

  /**
   * One partition, numbered from 0. Records sent to the input itself take the partitions in turn.
   */
  public Sender<T> partition(int index) {
    if (index < 0) {
      throw new IllegalArgumentException(
          "Partitions are numbered from 0, so there is no " + index + ".");
    }
    return new Sender<>(feed, index);
  }
}
