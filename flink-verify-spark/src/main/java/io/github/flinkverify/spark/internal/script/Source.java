package io.github.flinkverify.spark.internal.script;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * One input of a script, as a streaming table. Spark's own {@code MemoryStream} is internal, holds
 * every row, and serves only one query.
 */
public final class Source implements SupportsRead, Scan {

  private static final String KEY = "source";
  // Spark makes a provider by its class name, and hands it only text.
  private static final Map<String, Source> LOADING = new ConcurrentHashMap<>();

  private final String name;
  private final StructType schema;
  private final ScriptedQueryInput feed;
  private final int partitions;

  Source(String name, StructType schema, ScriptedQueryInput feed, int partitions) {
    this.name = name;
    this.schema = schema;
    this.feed = feed;
    this.partitions = partitions;
  }

  /** Hands a source to Spark. */
  public static final class Provider implements TableProvider {

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
      return requireNonNull(LOADING.get(options.get(KEY))).schema;
    }

    @Override
    public Table getTable(StructType schema, Transform[] layout, Map<String, String> options) {
      return requireNonNull(LOADING.get(options.get(KEY)));
    }
  }

  Dataset<Row> load(SparkSession session) {
    String key = UUID.randomUUID().toString();
    LOADING.put(key, this);
    try {
      return session.readStream().format(Provider.class.getName()).option(KEY, key).load();
    } finally {
      LOADING.remove(key);
    }
  }

  boolean readsFrom(ScriptedQueryInput other) {
    return feed.equals(other);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return name;
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 leaves it abstract.
  public StructType schema() {
    return schema;
  }

  @Override
  public StructType readSchema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.MICRO_BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return () -> this;
  }

  @Override
  public MicroBatchStream toMicroBatchStream(String checkpoint) {
    return new SourceStream(this, feed, partitions);
  }
}
