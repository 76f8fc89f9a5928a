package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.types.Row;

/**
 * A query for each operation that can lose late rows. Each asserts that all its rows came out, so a
 * faulty twin's failure shows how many were really lost.
 */
abstract class Operations {

  static final int ALL = Queries.ON_TIME + Queries.LATE;
  private static final String TUMBLE =
      "TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND))";
  private static final String BY_WINDOW = " GROUP BY k, window_start, window_end";

  /** How far the watermark stays behind, in seconds. */
  abstract int bound();

  @PipelineTest
  void twoPhaseWindow() throws Exception {
    assertEquals(ALL, stragglers().sum("SELECT COUNT(*) FROM " + TUMBLE + BY_WINDOW));
  }

  @PipelineTest
  void onePhaseWindow() throws Exception {
    Queries job = stragglers().set("table.optimizer.agg-phase-strategy", "ONE_PHASE");
    assertEquals(ALL, job.sum("SELECT COUNT(*) FROM " + TUMBLE + BY_WINDOW));
  }

  @PipelineTest
  void parallelWindowWithNoKeyInAnotherZone() throws Exception {
    Queries job = new Queries().set("table.local-time-zone", "Europe/Paris");
    job.table(
        "t",
        job.stream(Queries.withStragglers()).rebalance().map(row -> row).returns(Queries.TYPE),
        bound());
    assertEquals(
        ALL, job.sum("SELECT COUNT(*) FROM " + TUMBLE + " GROUP BY window_start, window_end"));
  }

  @PipelineTest
  void hop() throws Exception {
    String hop = "TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND))";
    assertEquals(ALL, stragglers().sum("SELECT COUNT(*) FROM " + hop + BY_WINDOW) / 2);
  }

  @PipelineTest
  void cumulate() throws Exception {
    String steps =
        "TABLE(CUMULATE(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '10' SECOND))";
    assertEquals(
        ALL,
        stragglers()
            .sum(
                "SELECT IF(TIMESTAMPDIFF(SECOND, window_start, window_end) = 10, COUNT(*), 0) FROM "
                    + steps
                    + BY_WINDOW));
  }

  @PipelineTest
  void session() throws Exception {
    String sessions = "TABLE(SESSION(TABLE t PARTITION BY k, DESCRIPTOR(ts), INTERVAL '1' SECOND))";
    assertEquals(ALL, stragglers().sum("SELECT COUNT(*) FROM " + sessions + BY_WINDOW));
  }

  @PipelineTest
  void groupWindow() throws Exception {
    assertEquals(
        ALL,
        stragglers().sum("SELECT COUNT(*) FROM t GROUP BY k, TUMBLE(ts, INTERVAL '10' SECOND)"));
  }

  @PipelineTest
  void windowJoin() throws Exception {
    Queries job = stragglers().table("u", Queries.inOrder(Queries.ON_TIME), 0);
    String query =
        "SELECT 1 FROM (SELECT * FROM %s) a JOIN (SELECT * FROM %s WHERE MOD(id, 10) < 2) b ON a.k = b.k AND a.window_start = b.window_start AND a.window_end = b.window_end";
    assertEquals(ALL, job.sum(query.formatted(TUMBLE, TUMBLE.replace("TABLE t", "TABLE u"))));
  }

  @PipelineTest
  void windowTopN() throws Exception {
    assertEquals(
        ALL,
        stragglers().sum(numbered(TUMBLE, "window_start, window_end, k ORDER BY id", "<= 100")));
  }

  @PipelineTest
  void windowDeduplication() throws Exception {
    assertEquals(
        ALL, stragglers().sum(numbered(TUMBLE, "window_start, window_end, id ORDER BY ts", "= 1")));
  }

  @PipelineTest
  void intervalJoin() throws Exception {
    List<Row> partners =
        Queries.withStragglers().stream()
            .sorted(Comparator.comparing(row -> row.<Instant>getFieldAs(2)))
            .toList();
    Queries job = stragglers().table("u", partners, 0);
    assertEquals(
        ALL,
        job.sum(
            "SELECT 1 FROM t JOIN u ON t.id = u.id AND u.ts BETWEEN t.ts - INTERVAL '2' SECOND AND t.ts + INTERVAL '1' HOUR"));
  }

  @PipelineTest
  void temporalJoin() throws Exception {
    Queries job = stragglers().table("u", Queries.inOrder(Queries.ON_TIME), 0, "k");
    assertEquals(ALL, job.sum("SELECT 1 FROM t JOIN u FOR SYSTEM_TIME AS OF t.ts ON t.k = u.k"));
  }

  @PipelineTest
  void sort() throws Exception {
    assertEquals(ALL, stragglers().sum("SELECT 1, ts FROM t ORDER BY ts"));
  }

  @PipelineTest
  void boundedOver() throws Exception {
    assertEquals(
        ALL,
        stragglers()
            .sum(
                "SELECT SIGN(COUNT(id) OVER (PARTITION BY k ORDER BY ts ROWS 3 PRECEDING)) FROM t"));
  }

  @PipelineTest
  void unboundedOver() throws Exception {
    assertEquals(
        ALL, stragglers().sum("SELECT SIGN(COUNT(id) OVER (PARTITION BY k ORDER BY ts)) FROM t"));
  }

  @PipelineTest
  void matchRecognize() throws Exception {
    assertEquals(
        ALL,
        stragglers()
            .sum(
                "SELECT n FROM t MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES COUNT(A.id) AS n PATTERN (A) DEFINE A AS A.id >= 0)"));
  }

  @PipelineTest
  void deduplication() throws Exception {
    List<Row> rows = new ArrayList<>(Queries.withStragglers());
    rows.addAll(Queries.inOrder(5));
    Queries job = new Queries().set("table.exec.state.ttl", "1 h").table("t", rows, bound());
    assertEquals(ALL, job.sum(numbered("t", "id ORDER BY ts", "= 1")));
  }

  static String numbered(String from, String partition, String limit) {
    return "SELECT 1, id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY %s) AS n FROM %s) WHERE n %s"
        .formatted(partition, from, limit);
  }

  private Queries stragglers() {
    return new Queries().table("t", Queries.withStragglers(), bound());
  }
}
