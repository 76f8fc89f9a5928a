package it;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;

/** Runs queries as an ordinary test would: from a stream to an iterator. */
final class Queries {

  static final int ON_TIME = 60;
  static final int LATE = 8;
  static final TypeInformation<Row> TYPE =
      Types.ROW_NAMED(new String[] {"id", "k", "ts"}, Types.INT, Types.STRING, Types.INSTANT);

  private final StreamExecutionEnvironment env =
      StreamExecutionEnvironment.getExecutionEnvironment();
  private final StreamTableEnvironment tables = StreamTableEnvironment.create(env);

  /** A row each second. Eight more, for two keys of one window, come over half a minute late. */
  static List<Row> withStragglers() {
    List<Row> rows = new ArrayList<>(inOrder(ON_TIME));
    for (int i = 0; i < LATE; i++) {
      rows.add(50, row(100 + i, 11_500 + i * 1_000));
    }
    return rows;
  }

  static List<Row> inOrder(int count) {
    return IntStream.range(0, count).mapToObj(i -> row(i, i * 1_000L)).toList();
  }

  static Row row(int id, long millis) {
    return Row.of(id, "k" + id % 2, Instant.parse("2026-03-01T10:00:00Z").plusMillis(millis));
  }

  Queries set(String option, String value) {
    tables.getConfig().set(option, value);
    return this;
  }

  Queries table(String name, List<Row> rows, int boundSeconds, String... primaryKey) {
    return table(name, stream(rows), boundSeconds, primaryKey);
  }

  Queries table(String name, DataStream<Row> rows, int boundSeconds, String... primaryKey) {
    Schema.Builder schema =
        Schema.newBuilder()
            .column("id", "INT")
            .column("k", "STRING NOT NULL")
            .column("ts", "TIMESTAMP_LTZ(3)")
            .watermark("ts", "ts - INTERVAL '" + boundSeconds + "' SECOND(3)");
    tables.createTemporaryView(
        name, rows, (primaryKey.length == 0 ? schema : schema.primaryKey(primaryKey)).build());
    return this;
  }

  DataStream<Row> stream(List<Row> rows) {
    return env.fromData(rows, TYPE);
  }

  StreamTableEnvironment tables() {
    return tables;
  }

  /** The sum of the first column of the final table. */
  long sum(String query) throws Exception {
    return sum(tables.executeSql(query).collect());
  }

  static long sum(CloseableIterator<Row> changelog) throws Exception {
    long sum = 0;
    try (changelog) {
      while (changelog.hasNext()) {
        Row row = changelog.next();
        boolean adds = row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER;
        sum += (adds ? 1 : -1) * row.<Number>getFieldAs(0).longValue();
      }
    }
    return sum;
  }
}
