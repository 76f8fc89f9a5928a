package io.github.flinkverify.datastream.junit;

import static io.github.flinkverify.datastream.junit.Counting.TOTAL;
import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.internal.verdict.Outcome;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that cannot start at a raised parallelism keeps its own. */
class OwnParallelismTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "forward",
        "forwardWithNoneSet",
        "jobWideMaximum",
        "operatorsMaximum",
        "operatorThatIsNotParallel",
        "secondJob"
      })
  void itPassesAndParallelismIsNotRun(String method) {
    Launched launched = Launched.standard(Jobs.class, method).clean(Check.RECOVERY);

    assertThat(launched.outcomes(Check.PARALLELISM))
        .extracting(Outcome::status)
        .containsExactly(Outcome.Status.NOT_RUN);
    assertThat(launched.verdict().notices()).anyMatch(it -> it.contains("cannot start at 2"));
  }

  @Test
  void aJobThatFlinkAlwaysRefusesStillFails() {
    assertThat(Launched.quick(Jobs.class, "alwaysUnequal").failure())
        .hasMessageContaining("Forward partitioning");
  }

  @Test
  void aParallelismThatTheTestChoseIsNotLowered() {
    assertThat(Launched.quick(Jobs.class, "chosen").failure())
        .hasMessageContaining("above the maximum");
  }

  static class Jobs {
    private final StreamExecutionEnvironment env = getExecutionEnvironment();

    @PipelineTest
    void forward() throws Exception {
      env.setParallelism(1);
      forwardWithNoneSet();
    }

    @PipelineTest
    void forwardWithNoneSet() throws Exception {
      assertThat(Counting.ones(env).forward().map(one -> one).executeAndCollect(99)).hasSize(TOTAL);
    }

    @PipelineTest
    void jobWideMaximum() throws Exception {
      assertThat(Counting.sound(env.setParallelism(1).setMaxParallelism(1))).contains(TOTAL);
    }

    @PipelineTest
    void operatorsMaximum() throws Exception {
      assertThat(Counting.ones(env).map(one -> one).setMaxParallelism(1).executeAndCollect(99))
          .hasSize(TOTAL);
    }

    @PipelineTest
    void operatorThatIsNotParallel() throws Exception {
      env.setParallelism(1);
      assertThat(
              Counting.ones(env)
                  .map(one -> one)
                  .forceNonParallel()
                  .setParallelism(env.getParallelism())
                  .executeAndCollect(99))
          .hasSize(TOTAL);
    }

    @PipelineTest
    void secondJob() throws Exception {
      assertThat(Counting.sound(env)).contains(TOTAL);
      forward();
    }

    @PipelineTest
    void alwaysUnequal() throws Exception {
      env.setParallelism(4);
      forwardWithNoneSet();
    }

    @PipelineTest(parallelism = 2)
    void chosen() throws Exception {
      jobWideMaximum();
    }
  }
}
