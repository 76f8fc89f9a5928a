package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asynchronous state refuses a canonical savepoint, and must meet every failure all the same. */
class AsyncStateFailuresTest {
  @ParameterizedTest
  @ValueSource(strings = {"onTheHeap", "onForSt"})
  void itSurvivesFailuresAndRestoresFromABaseline(String test, @TempDir Path folder) {
    Launched.with(
            Map.of("baselines", folder.toString(), "storeBaselines", "true"), Jobs.class, test)
        .clean(Check.UPGRADE);

    Launched.with(Map.of("baselines", folder.toString()), Jobs.class, test)
        .clean(Check.RECOVERY)
        .clean(Check.UPGRADE);
  }

  @Test
  void aScriptCanCrashIt() {
    Launched.standard(Jobs.class, "scripted").clean(Check.RECOVERY);
  }

  static class Jobs {
    @PipelineTest
    void onTheHeap() throws Exception {
      sums("hashmap");
    }

    @PipelineTest
    void onForSt() throws Exception {
      sums("forst");
    }

    @PipelineTest
    void scripted(Pipeline pipeline) {
      pipeline
          .environment()
          .configure(Configuration.fromMap(Map.of("state.backend.type", "forst")));
      Input<Long> numbers = pipeline.input(Long.class);
      Output<Long> sums = pipeline.output(summed(numbers.stream()));

      numbers.send(1L, 3L);
      pipeline.crashAndRestore(3);
      numbers.send(5L);

      assertThat(sums.take()).containsExactly(1L, 4L, 9L);
    }

    private static void sums(String backend) throws Exception {
      StreamExecutionEnvironment env =
          StreamExecutionEnvironment.getExecutionEnvironment(
              Configuration.fromMap(Map.of("state.backend.type", backend)));
      assertThat(summed(env.fromData(Numbers.ALL)).executeAndCollect(100))
          .hasSize(24)
          .contains(132L, 144L);
    }

    private static DataStream<Long> summed(DataStream<Long> numbers) {
      return numbers.keyBy(number -> number % 2).enableAsyncState().reduce(Long::sum).uid("sum");
    }
  }
}
