package io.github.flinkverify.spark.internal.script;

import io.github.flinkverify.spark.internal.spark.Execution;
import java.nio.file.Path;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;

/**
 * How to start a query, and start it again, so that it runs only the batches that the script asks
 * for. Left to itself, Spark adds empty batches: without end, for a processing-time timeout.
 */
record QueryLaunch(SparkSession session, DataStreamWriter<?> writer, Path checkpoint) {

  private static final String EMPTY_BATCHES = "spark.sql.streaming.noDataMicroBatches.enabled";

  /** Whether the session's settings want an empty batch when the watermark has moved. */
  boolean emptyBatches() {
    return Boolean.parseBoolean(session.conf().get(EMPTY_BATCHES));
  }

  Execution start() {
    boolean usual = emptyBatches();
    // A query takes a copy of the settings when it starts.
    session.conf().set(EMPTY_BATCHES, false);
    try {
      return Execution.start(writer.trigger(Trigger.ProcessingTime(0)), checkpoint);
    } catch (TimeoutException e) {
      throw new IllegalStateException("An earlier start of the query did not stop.", e);
    } finally {
      session.conf().set(EMPTY_BATCHES, usual);
    }
  }
}
