package it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.table.SqlPipeline;
import io.github.flinkverify.table.TableOutput;
import org.apache.flink.types.Row;

/** The baselines are stored with the first release's queries. */
class UpgradeIT {

  private static final boolean FIRST = Boolean.getBoolean("first.release");
  private static final String COUNTS = "SELECT COUNT(*) FROM t GROUP BY k";

  @PipelineTest
  void sameQuery() throws Exception {
    assertEquals(40, new Queries().table("t", Queries.inOrder(40), 0).sum(COUNTS));
  }

  @PipelineTest
  void addedAggregate() throws Exception {
    String query = FIRST ? COUNTS : "SELECT COUNT(*), MAX(id) FROM t GROUP BY k";
    assertEquals(40, new Queries().table("t", Queries.inOrder(40), 0).sum(query));
  }

  @PipelineTest
  void sameScript(SqlPipeline job) {
    job.execute("CREATE TABLE t (k STRING) WITH ('connector' = 'kafka')");
    TableOutput counts = job.query(COUNTS);
    for (int i = 0; i < 6; i++) {
      job.input("t").insert("a");
    }
    assertThat(counts.table()).containsExactly(Row.of(6L));
  }
}
