package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.module.Module;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;

/** A connector that takes over the WATERMARK clause, as Kafka's does. */
class PushdownIT {

  @PipelineTest
  void tightWatermark() throws Exception {
    StreamTableEnvironment tables = new Queries().tables();
    tables.loadModule(
        "stragglers",
        new Module() {
          @Override
          public Optional<DynamicTableSourceFactory> getTableSourceFactory() {
            return Optional.of(new Stragglers());
          }
        });
    tables.executeSql(
        """
        CREATE TABLE t (millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
        WITH ('connector' = 'stragglers')\
        """);
    String query =
        "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end";
    assertEquals(Operations.ALL, Queries.sum(tables.executeSql(query).collect()));
  }

  private static final class Stragglers
      implements DynamicTableSourceFactory, ScanTableSource, SupportsWatermarkPushDown {

    private WatermarkStrategy<RowData> strategy;

    @Override
    public void applyWatermark(WatermarkStrategy<RowData> pushed) {
      strategy = pushed;
    }

    @Override
    public DataStreamScanProvider getScanRuntimeProvider(ScanContext context) {
      DataGeneratorSource<RowData> source =
          new DataGeneratorSource<>(
              i ->
                  GenericRowData.of(
                      Queries.withStragglers()
                          .get(i.intValue())
                          .<Instant>getFieldAs(2)
                          .toEpochMilli()),
              Operations.ALL,
              InternalTypeInfo.ofFields(DataTypes.BIGINT().getLogicalType()));
      return new DataStreamScanProvider() {
        @Override
        public DataStream<RowData> produceDataStream(
            ProviderContext names, StreamExecutionEnvironment env) {
          return env.fromSource(source, strategy, "stragglers").setParallelism(1);
        }

        @Override
        public boolean isBounded() {
          return true;
        }
      };
    }

    @Override
    public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context table) {
      return this;
    }

    @Override
    public DynamicTableSource copy() {
      return this;
    }

    @Override
    public ChangelogMode getChangelogMode() {
      return ChangelogMode.insertOnly();
    }

    @Override
    public String asSummaryString() {
      return "stragglers";
    }

    @Override
    public String factoryIdentifier() {
      return "stragglers";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
      return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
      return Set.of();
    }
  }
}
