package io.github.flinkverify.datastream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.PipelineTest;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The ways in which a test comes by its environment. */
class EnvironmentTest {

  private static final StreamExecutionEnvironment SHARED =
      StreamExecutionEnvironment.getExecutionEnvironment();

  private final StreamExecutionEnvironment inAField =
      StreamExecutionEnvironment.getExecutionEnvironment();

  @PipelineTest(parallelism = 3)
  void oneInAFieldTakesTheTestsParallelism() throws Exception {
    assertThat(inAField.getParallelism()).isEqualTo(3);
    assertThat(inAField.fromData(1, 2).executeAndCollect(9)).containsExactly(1, 2);
  }

  @PipelineTest
  void oneInAStaticFieldServesEveryRun() throws Exception {
    assertThat(SHARED.fromData(1, 2).executeAndCollect(9)).containsExactly(1, 2);
  }

  @PipelineTest
  void oneOnAnotherThreadReachesTheSameRun() throws Exception {
    FutureTask<List<Integer>> job =
        new FutureTask<>(() ->
            StreamExecutionEnvironment.getExecutionEnvironment()
                .fromData(1, 2)
                .executeAndCollect(9));
    new Thread(job).start();

    assertThat(job.get()).containsExactly(1, 2);
  }

  @PipelineTest
  void aJobWideParallelismOfOneIsRaised() throws Exception {
    assertThat(inAField.setParallelism(1).getParallelism()).isEqualTo(2);
    inAField.fromData(1).executeAndCollect(1);
  }

  @PipelineTest
  void tooFewSlotsAreRefusedAtOnceByTheSettingsName() throws Exception {
    assertThatThrownBy(
            () -> inAField.fromData(1).map(n -> n).setParallelism(17).executeAndCollect(1))
        .hasMessageContainingAll("needs 17 slots, and the cluster has 16", "flink-verify.slots");
    StreamExecutionEnvironment.getExecutionEnvironment().fromData(1).executeAndCollect(1);
  }
}
