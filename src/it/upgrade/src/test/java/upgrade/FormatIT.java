package upgrade;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;

/**
 * One test for each baseline format. Their baselines are committed, and must never be stored again.
 */
class FormatIT {

  @PipelineTest
  void format1() throws Exception {
    assertEquals(20, UpgradeIT.highest(UpgradeIT.counts(40).uid("totals")));
  }
}
