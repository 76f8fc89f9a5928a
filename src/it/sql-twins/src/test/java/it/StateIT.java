package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

class StateIT {

  private static final int ROWS = 300;
  private static final String JOIN = "SELECT %s 1 FROM t JOIN u ON t.id = u.id";
  private static final String PER_ID = "SELECT COUNT(*) FROM t GROUP BY id";
  private static final String FIRST = Operations.numbered("t", "id ORDER BY ts", "= 1");

  @PipelineTest
  void joinKeepsEveryRow() throws Exception {
    assertEquals(ROWS, rows().table("u", Queries.inOrder(ROWS), 0).sum(JOIN.formatted("")));
  }

  @PipelineTest
  void joinWithAHint() throws Exception {
    Queries job = rows().table("u", Queries.inOrder(ROWS), 0);
    assertEquals(ROWS, job.sum(JOIN.formatted("/*+ STATE_TTL('t' = '1h', 'u' = '1h') */")));
  }

  @PipelineTest
  void groupByKeepsEveryGroup() throws Exception {
    assertEquals(ROWS, rows().sum(PER_ID));
  }

  @PipelineTest
  void groupByWithATimeToLive() throws Exception {
    StreamTableEnvironment tables = rows().set("table.exec.state.ttl", "1 h").tables();
    assertEquals(
        ROWS, Queries.sum(tables.toChangelogStream(tables.sqlQuery(PER_ID)).executeAndCollect()));
  }

  @PipelineTest
  void fewGroupsInMiniBatches() throws Exception {
    Queries job =
        rows()
            .set("table.exec.mini-batch.enabled", "true")
            .set("table.exec.mini-batch.allow-latency", "1 s")
            .set("table.exec.mini-batch.size", "20");
    assertEquals(ROWS, job.sum("SELECT COUNT(*), LISTAGG(DISTINCT k), MAX(ts) FROM t GROUP BY k"));
  }

  @PipelineTest
  void deduplicationKeepsEveryKey() throws Exception {
    assertEquals(ROWS, rows().sum(FIRST));
  }

  @PipelineTest
  void topNOfFewPartitions() throws Exception {
    assertEquals(ROWS, rows().sum(Operations.numbered("t", "k ORDER BY id", "<= 200")));
  }

  @PipelineTest
  void temporalJoinOfFewKeys() throws Exception {
    Queries job = rows().table("u", Queries.inOrder(ROWS), 1, "k");
    assertEquals(ROWS, job.sum("SELECT 1 FROM t JOIN u FOR SYSTEM_TIME AS OF t.ts ON t.k = u.k"));
  }

  private static Queries rows() {
    return new Queries().table("t", Queries.inOrder(ROWS), 0);
  }
}
