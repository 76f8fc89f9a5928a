package io.github.flinkverify.spark.internal.spark;

import io.github.flinkverify.internal.reflect.Reflect;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import scala.Function2;

/** One start of a streaming query, with what its public handle does not show. */
public final class Execution {

  private final StreamingQuery query;

  private Execution(StreamingQuery query) {
    this.query = query;
  }

  /** Starts a query with its checkpoint in a folder. */
  public static Execution start(DataStreamWriter<?> writer, Path checkpoint)
      throws TimeoutException {
    // This public method has another return type in Spark 4.
    Reflect.call(writer, "option", "checkpointLocation", checkpoint.toString());
    return new Execution((StreamingQuery) Reflect.call(writer.start(), "streamingQuery"));
  }

  /** The running queries of every session. {@code streams().active()} has those of one. */
  public static List<Execution> active(SparkSession session) {
    Map<?, ?> queries = session.sharedState().activeStreamingQueries();
    return queries.values().stream().map(it -> new Execution((StreamingQuery) it)).toList();
  }

  public StreamingQuery query() {
    return query;
  }

  /** Where its checkpoint is, which stays the same when it is restarted. */
  public String checkpoint() {
    return (String) Reflect.call(query, "resolvedCheckpointRoot");
  }

  /** The tables that it streams from. */
  public List<Table> sources() {
    return Scala.list(Reflect.call(query, "analyzedPlan"), "collectLeaves", Object.class).stream()
        .filter(leaf -> PhysicalPlan.is(leaf, "StreamingRelationV2"))
        .map(leaf -> (Table) Reflect.call(leaf, "table"))
        .toList();
  }

  /** A setting as the query runs with it. */
  public String setting(String name) {
    return ((SparkSession) Reflect.get(query, "sparkSessionForStream")).conf().get(name);
  }

  public boolean writesToMemory() {
    return PhysicalPlan.is(Reflect.call(query, "sink"), "MemorySink");
  }

  public boolean writesWithForeachBatch() {
    return PhysicalPlan.is(Reflect.call(query, "sink"), "ForeachBatchSink");
  }

  /**
   * Hands each batch to the query's {@code foreachBatch} twice, as happens after a crash. A query
   * cannot be restarted behind the handle that a test holds.
   */
  @SuppressWarnings("unchecked") // The writer's arguments are only passed on.
  public void replayEveryBatch() {
    Object sink = Reflect.call(query, "sink");
    var writer = (Function2<Object, Object, Object>) Reflect.get(sink, "batchWriter");
    Function2<Object, Object, Object> twice =
        (batch, id) -> {
          writer.apply(batch, id);
          return writer.apply(batch, id);
        };
    Reflect.set(sink, "batchWriter", twice);
  }

  /** A token that is new each time Spark sets out to run a batch. */
  public Object attempt() {
    return Reflect.call(query, "lastExecution");
  }

  /** The number of the batch that it is running, or ran last. */
  public long batchId() {
    return (long) Reflect.call(attempt(), "currentBatchId");
  }

  /** The batch that it ran last, if it has run one since it started. */
  public Optional<FinishedBatch> lastBatch() {
    return Optional.ofNullable((QueryExecution) Reflect.call(query, "lastExecution"))
        .map(execution -> new FinishedBatch(execution.executedPlan()));
  }

  /** The watermark that its next batch will run with. */
  public long watermark() {
    boolean continuous = !Reflect.has(query, "watermarkTracker", 0);
    return continuous ? 0 : (long) Reflect.call(tracker(), "currentWatermark");
  }

  /** Works out the watermark anew from the times in a batch. Spark lets only rows move it. */
  public void advanceWatermark(FinishedBatch batch) {
    Reflect.call(tracker(), "updateWatermark", batch.plan());
  }

  private Object tracker() {
    return Reflect.call(query, "watermarkTracker");
  }
}
