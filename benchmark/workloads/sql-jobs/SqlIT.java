package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Instant;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

class SqlIT extends OnCluster {

  @JobTest
  void tumblingWindowsKeepEveryCent() throws Exception {
    assertCountsEachRide(
        1,
        """
        SELECT SUM(cents)
        FROM TABLE(TUMBLE(TABLE rides, DESCRIPTOR(returned), INTERVAL '1' MINUTE))
        GROUP BY station, window_start, window_end\
        """);
  }

  @JobTest
  void hoppingWindowsSeeEachRideTwice() throws Exception {
    assertCountsEachRide(
        2,
        """
        SELECT SUM(cents)
        FROM TABLE(HOP(TABLE rides, DESCRIPTOR(returned), INTERVAL '30' SECOND, INTERVAL '1' MINUTE))
        GROUP BY station, window_start, window_end\
        """);
  }

  @JobTest
  void anIntervalJoinPairsEachRideWithItself() throws Exception {
    assertCountsEachRide(
        1,
        """
        SELECT a.cents FROM rides a JOIN rides b ON a.id = b.id
        AND b.returned BETWEEN a.returned - INTERVAL '10' SECOND AND a.returned + INTERVAL '10' SECOND\
        """);
  }

  private static void assertCountsEachRide(int times, String query) throws Exception {
    int events = Sizes.of("events");
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<Row> rides =
        env.fromData(
            Ride.first(events).stream()
                .map(it ->
                    Row.of(it.id(), it.station(), it.cents(), Instant.ofEpochMilli(it.time())))
                .toList(),
            Types.ROW_NAMED(
                new String[] {"id", "station", "cents", "returned"},
                Types.LONG,
                Types.STRING,
                Types.LONG,
                Types.INSTANT));
    StreamTableEnvironment tables = StreamTableEnvironment.create(env);
    tables.createTemporaryView(
        "rides",
        rides,
        Schema.newBuilder()
            .column("id", "BIGINT")
            .column("station", "STRING")
            .column("cents", "BIGINT")
            .column("returned", "TIMESTAMP_LTZ(3)")
            .watermark("returned", "returned - INTERVAL '5' SECOND")
            .build());
    long cents = 0;
    try (CloseableIterator<Row> rows = tables.executeSql(query).collect()) {
      while (rows.hasNext()) {
        cents += rows.next().<Long>getFieldAs(0);
      }
    }
    assertEquals(times * Ride.takings(events), cents);
  }
}
