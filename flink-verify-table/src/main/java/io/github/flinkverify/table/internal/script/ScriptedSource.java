package io.github.flinkverify.table.internal.script;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

/** Stands in for the connector of a table that the job reads. */
final class ScriptedSource
    implements ScanTableSource,
        LookupTableSource,
        SupportsReadingMetadata,
        SupportsSourceWatermark {

  private final ScriptedTableInput feed;

  ScriptedSource(ScriptedTableInput feed) {
    this.feed = feed;
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return feed.changes();
  }

  @Override
  public DataStreamScanProvider getScanRuntimeProvider(ScanContext context) {
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext names, StreamExecutionEnvironment environment) {
        return feed.scan();
      }

      @Override
      public boolean isBounded() {
        return false;
      }
    };
  }

  @Override
  public LookupFunctionProvider getLookupRuntimeProvider(LookupContext context) {
    return LookupFunctionProvider.of(
        feed.lookups().by(Stream.of(context.getKeys()).map(path -> path[0]).toList()));
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    return feed.columns().metadata();
  }

  @Override
  public boolean supportsMetadataProjection() {
    return false;
  }

  @Override
  public void applyReadableMetadata(List<String> keys, DataType produced) {
    // With no projection these are all the metadata columns, which each row has already.
  }

  @Override
  public void applySourceWatermark() {
    feed.takeSourceWatermarks();
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "flink-verify";
  }
}
