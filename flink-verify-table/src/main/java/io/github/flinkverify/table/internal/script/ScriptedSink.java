package io.github.flinkverify.table.internal.script;

import io.github.flinkverify.table.internal.flink.Discarding;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Stands in for the connector of a table that the job writes. */
final class ScriptedSink
    implements DynamicTableSink, SupportsWritingMetadata, SupportsPartitioning {

  private final ScriptedTableOutput drain;
  private final Columns columns;
  private final boolean keyed;

  ScriptedSink(ScriptedTableOutput drain, ResolvedSchema schema) {
    this.drain = drain;
    columns = Columns.written(schema);
    keyed = schema.getPrimaryKey().isPresent();
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    ChangelogMode.Builder taken = ChangelogMode.newBuilder();
    requested.getContainedKinds().stream()
        .filter(kind -> !keyed || kind != RowKind.UPDATE_BEFORE)
        .forEach(taken::addContainedKind);
    return taken.build();
  }

  @Override
  public DataStreamSinkProvider getSinkRuntimeProvider(Context context) {
    return new DataStreamSinkProvider() {
      @Override
      public DataStreamSink<?> consumeDataStream(
          ProviderContext names, DataStream<RowData> changes) {
        DataStream<Row> rows = Conversion.toExternal(changes, columns.type());
        drain.add(rows);
        // The planner must be handed a sink.
        DataStreamSink<Row> end = Discarding.sink(rows).name("end");
        end.getTransformation().setParallelism(rows.getParallelism(), false);
        return end;
      }
    };
  }

  @Override
  public Map<String, DataType> listWritableMetadata() {
    return columns.metadata();
  }

  @Override
  public void applyWritableMetadata(List<String> keys, DataType consumed) {
    // These are the metadata columns that it listed, in that order.
  }

  @Override
  public void applyStaticPartition(Map<String, String> partition) {
    // The planner puts the partition's values in each row.
  }

  @Override
  public DynamicTableSink copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "flink-verify";
  }
}
