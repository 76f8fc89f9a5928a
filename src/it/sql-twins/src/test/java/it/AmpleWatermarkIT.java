package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;

class AmpleWatermarkIT extends Operations {

  @Override
  int bound() {
    return 40;
  }

  @PipelineTest
  void lateRowsThatAJoinStillMatchesAreNotLost() throws Exception {
    Queries job =
        new Queries().table("t", Queries.withStragglers(), 2).table("u", Queries.inOrder(2), 0);
    assertEquals(
        ALL,
        job.sum(
            "SELECT 1 FROM u JOIN t ON t.k = u.k AND t.ts BETWEEN u.ts AND u.ts + INTERVAL '1' HOUR"));
  }
}
