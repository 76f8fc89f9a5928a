package shop;

import java.net.URI;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions;
import org.apache.flink.connector.jdbc.JdbcExecutionOptions;
import org.apache.flink.connector.jdbc.core.datastream.sink.JdbcSink;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Writes each order to a table, with the region that Redis has for its customer. */
public final class SalesJob {

  /** After a failure Flink replays some orders, and each of those then gets a second row. */
  public static final String INSERT = "INSERT INTO sales (id, region, amount) VALUES (?, ?, ?)";

  /** A replayed order overwrites its own row. It needs a unique index on the id. */
  public static final String UPSERT =
      INSERT + " ON CONFLICT (id) DO UPDATE SET region = EXCLUDED.region, amount = EXCLUDED.amount";

  private SalesJob() {}

  public static void store(DataStream<Order> orders, URI redis, String jdbcUrl, String statement) {
    orders.getExecutionEnvironment().enableCheckpointing(60_000);
    orders
        .map(new RegionLookup(redis))
        .uid("regions")
        .sinkTo(
            JdbcSink.<Sale>builder()
                .withQueryStatement(
                    statement,
                    (row, sale) -> {
                      row.setLong(1, sale.id());
                      row.setString(2, sale.region());
                      row.setInt(3, sale.amount());
                    })
                // A larger batch is replayed just the same, but only a longer test fills one.
                .withExecutionOptions(JdbcExecutionOptions.builder().withBatchSize(1).build())
                .buildAtLeastOnce(
                    new JdbcConnectionOptions.JdbcConnectionOptionsBuilder()
                        .withUrl(jdbcUrl)
                        .withDriverName("org.postgresql.Driver")
                        .build()))
        .uid("sales");
  }
}
