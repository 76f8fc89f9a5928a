package io.github.flinkverify.table.internal.flink;

import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Ends a stream. No sink that does so is in both Flink 1.18 and Flink 2. */
public final class Discarding {

  private Discarding() {}

  public static <T> DataStreamSink<T> sink(DataStream<T> stream) {
    return FlinkVersion.isAtLeast("1.19")
        ? stream.sinkTo(new DiscardingSink<>())
        : WithFunction.sink(stream);
  }

  /** A class of its own, since Flink 2 could not load it. */
  private static final class WithFunction {
    @SuppressWarnings("deprecation")
    static <T> DataStreamSink<T> sink(DataStream<T> stream) {
      return stream.addSink(new org.apache.flink.streaming.api.functions.sink.DiscardingSink<>());
    }
  }
}
