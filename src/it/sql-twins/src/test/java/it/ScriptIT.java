package it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.recording.Recording;
import io.github.flinkverify.table.SqlPipeline;
import io.github.flinkverify.table.TableInput;
import io.github.flinkverify.table.TableOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.io.TempDir;

class ScriptIT {

  private static final String CLICKS =
      """
      CREATE TABLE clicks (
        page STRING,
        ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',
        part INT METADATA FROM 'partition' VIRTUAL,
        seen AS PROCTIME(),
        WATERMARK FOR ts AS ts - INTERVAL '1' SECOND
      ) WITH ('connector' = 'kafka');
      """;
  private static final String PER_MINUTE =
      "SELECT page, COUNT(*) FROM TABLE(TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY page, window_start, window_end";

  @PipelineTest
  void aWindowWaitsForEveryPartitionsScriptedWatermark(SqlPipeline job) {
    job.execute(CLICKS);
    TableInput clicks = job.input("clicks").partitions(2).scriptedWatermarks();
    TableOutput counts = job.query(PER_MINUTE);

    clicks.insert("home", at(10), 0);
    clicks.insert("home", at(500), 1);
    clicks.partition(0).watermark(at(60));
    assertThat(counts.takeChangelog()).isEmpty();

    clicks.partition(1).idle();
    assertThat(counts.takeChangelog()).containsExactly(Row.of("home", 1L));
  }

  @PipelineTest
  void aSilentPartitionStallsTheWindow(SqlPipeline job) {
    silentPartition(job);
  }

  @PipelineTest
  void anIdleTimeoutReleasesTheWindow(SqlPipeline job) {
    job.execute("SET 'table.exec.source.idle-timeout' = '10 s'");
    TableOutput counts = silentPartition(job);
    job.advanceClock(Duration.ofSeconds(15));
    job.input("clicks").partition(0).insert("home", at(300), 0);
    job.advanceClock(Duration.ofSeconds(6));
    assertThat(counts.table()).contains(Row.of("home", 12L));
  }

  @PipelineTest
  void aLookupSeesTheTableAsItStands(SqlPipeline job) {
    job.execute(
        CLICKS
            + """
            CREATE TABLE pages (page STRING PRIMARY KEY NOT ENFORCED, title STRING) WITH ('connector' = 'jdbc');
            CREATE TABLE titles (title STRING, ts TIMESTAMP_LTZ(3) METADATA FROM 'timestamp') WITH ('connector' = 'kafka');
            INSERT INTO titles SELECT title, ts FROM clicks c JOIN pages FOR SYSTEM_TIME AS OF c.seen p ON c.page = p.page
            """);
    job.input("pages").insert("home", "Welcome");
    job.input("clicks").insert("home", at(1), 0);
    job.input("pages").insert("home", "Hello");
    job.input("clicks").insert("home", at(2), 0);
    job.input("clicks").insert("gone", at(3), 0);

    assertThat(job.output("titles").table())
        .containsExactly(Row.of("Welcome", at(1)), Row.of("Hello", at(2)));
  }

  @PipelineTest
  void upsertsAndDeletesReachATableMadeFromAQuery(SqlPipeline job) {
    job.execute(
        """
        CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = 's3://lake');
        CREATE TABLE stock (item STRING PRIMARY KEY NOT ENFORCED, n INT) WITH ('connector' = 'upsert-kafka');
        CREATE TABLE lake.`default`.total AS SELECT SUM(n) AS n FROM stock;
        """);
    TableInput stock = job.input("stock");
    stock.insert("pen", 3);
    stock.insert("ink", 4);
    job.crashAndRestore(3);
    stock.insert("pen", 5);
    stock.send(Row.ofKind(RowKind.DELETE, "ink", null));

    assertThat(job.output("lake.`default`.total").table()).containsExactly(Row.of(5));
  }

  @PipelineTest
  void nestedRecordedRowsJoinAKeptTableInTheTableApi(SqlPipeline job) {
    job.execute(
        """
        CREATE TABLE visits (who ROW<name STRING, since DATE>, pages ARRAY<BIGINT>, tags MAP<STRING, INT>, note STRING) WITH ('connector' = 'kafka');
        CREATE TABLE seven (n INT) WITH ('connector' = 'datagen', 'fields.n.min' = '7', 'fields.n.max' = '7', 'number-of-rows' = '1');
        CREATE VIEW flat AS SELECT who.name, YEAR(who.since), pages[2], tags['a'], note, n FROM visits, seven;
        SET 'table.exec.state.ttl' = '1 d';
        """);
    job.keep("seven");
    TableOutput flat = job.output(job.tables().from("flat"));
    job.input("visits").replay(Recording.jsonLinesResource("/visits.jsonl"));
    job.end();

    assertThat(flat.table())
        .containsExactlyInAnyOrder(
            Row.of("Zoë", 2026L, 2L, 1, "hi", 7), Row.of("Li", null, null, null, null, 7));
  }

  @PipelineTest
  void aKeptTableCommitsAtACheckpoint(SqlPipeline job, @TempDir Path folder) throws IOException {
    job.execute(CLICKS);
    job.execute(
        """
        CREATE TABLE pages (page STRING) WITH (
          'connector' = 'filesystem', 'format' = 'raw', 'path' = '%s', 'sink.rolling-policy.file-size' = '1b');
        INSERT INTO pages SELECT page FROM clicks WHERE page <> 'admin';
        """
            .formatted(folder.toUri()));
    job.keep("pages");
    job.input("clicks").insert("home", at(10), 0);
    job.input("clicks").insert("admin", at(11), 0);
    job.checkpoint();

    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.filter(file -> file.getFileName().toString().startsWith("part-")))
          .singleElement()
          .satisfies(file -> assertThat(file).hasContent("home"));
    }
    assertThat(job.metric("Calc", "numRecordsIn").count()).isEqualTo(2);
  }

  @PipelineTest
  void mistakesFailAtTheirOwnLine(SqlPipeline job) {
    assertThatThrownBy(() -> job.execute(CLICKS + "\nCREATE VIEW v AS SELECT nope FROM clicks"))
        .hasMessageContainingAll("line 9", "nope");
    assertThatThrownBy(() -> job.input("click")).hasMessageContaining("[clicks]");
    job.query("SELECT a.page FROM clicks a JOIN clicks b ON a.part = b.part AND a.ts = b.ts");
    TableInput clicks = job.input("clicks");

    assertThatThrownBy(() -> clicks.insert("home")).hasMessageContaining("[page, ts, part]");
    assertThatThrownBy(() -> clicks.insert("home", at(1), 1.5)).hasMessageContaining("clicks.part");
    assertThatThrownBy(() -> clicks.send(Row.ofKind(RowKind.DELETE, "home", at(1), 0)))
        .hasMessageContaining("brings only [INSERT]");
    assertThatThrownBy(() -> clicks.watermark(at(1))).hasMessageContaining("scriptedWatermarks()");
    assertThatThrownBy(() -> clicks.replay(Recording.jsonLinesResource("/visits.jsonl")))
        .hasMessageContaining("[page, part, ts]");
    assertThatThrownBy(() -> job.output("clicks").table())
        .hasMessageContaining("Nothing in the job writes");
    clicks.insert("home", at(1), 0);
  }

  private static TableOutput silentPartition(SqlPipeline job) {
    job.execute(CLICKS);
    TableInput clicks = job.input("clicks").partitions(2);
    TableOutput counts = job.query(PER_MINUTE);
    for (int second = 0; second < 150; second += 5) {
      clicks.partition(0).insert("home", at(second), 0);
    }
    assertThat(counts.table()).isEmpty();
    return counts;
  }

  private static Instant at(int second) {
    return Instant.parse("2026-03-01T10:00:00Z").plusSeconds(second);
  }
}
