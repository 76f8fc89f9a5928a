package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

class ConnectorsIT {

  private TableEnvironment tables;

  @BeforeEach
  void createEnvironment() {
    tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
  }

  @PipelineTest
  void filesLoseLateRows(@TempDir Path folder) throws Exception {
    countThroughFiles(folder, 2);
  }

  @PipelineTest
  void filesKeepEveryRow(@TempDir Path folder) throws Exception {
    countThroughFiles(folder, 40);
  }

  @PipelineTest
  void generatedRows() throws Exception {
    tables.executeSql(
        """
        CREATE TABLE t (id BIGINT, ts AS TO_TIMESTAMP_LTZ(id * 1000, 3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
        WITH ('connector' = 'datagen', 'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '300')\
        """);
    String query =
        "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY MOD(id, 3), window_start, window_end";
    assertEquals(300, Queries.sum(tables.executeSql(query).collect()));
  }

  @PipelineTest
  void literalRows() throws Exception {
    String query =
        "SELECT SUM(n) FROM (VALUES ('a', 1), ('b', 2), ('a', 3)) AS t (k, n) GROUP BY k";
    assertEquals(6, Queries.sum(tables.executeSql(query).collect()));
  }

  private void countThroughFiles(Path folder, int bound) throws Exception {
    tables.getConfig().set("execution.checkpointing.interval", "1 s");
    Path in = folder.resolve("in.csv");
    Path out = folder.resolve("out");
    Files.write(
        in,
        Queries.withStragglers().stream()
            .map(row -> row.getField(1) + "," + row.<Instant>getFieldAs(2).toEpochMilli())
            .toList());
    String files = " WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')";
    tables.executeSql(
        ("CREATE TABLE t (k STRING, millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '%d' SECOND)"
                + files)
            .formatted(bound, in.toUri()));
    tables.executeSql(("CREATE TABLE counts (n BIGINT)" + files).formatted(out.toUri()));
    tables
        .executeSql(
            "INSERT INTO counts SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY k, window_start, window_end")
        .await();
    long sum = 0;
    try (Stream<Path> parts = Files.list(out)) {
      for (Path part : parts.filter(it -> !it.getFileName().toString().startsWith(".")).toList()) {
        sum += Files.readAllLines(part).stream().mapToLong(Long::parseLong).sum();
      }
    }
    assertEquals(Operations.ALL, sum);
  }
}
