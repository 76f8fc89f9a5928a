package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Baselines of jobs whose classes stay the same. Changes to a class need two builds. */
class BaselineTest {
  @TempDir Path folder;

  @AfterEach
  void release() {
    Jobs.changed = false;
  }

  @Test
  void anUnchangedJobRestoresFromAFolderWithASpaceInItsName() {
    storeAndCheck("counts", false).clean(Check.UPGRADE);
  }

  @Test
  void theTransactionsOfAnEarlierBuildAreLeftAlone() {
    storeAndCheck("writesFiles", false).clean(Check.UPGRADE);
  }

  @Test
  void stateThatGainsATimeToLiveGetsFlinksOwnVerdict() {
    Launched run = storeAndCheck("counts", true);

    if (FlinkVersion.isAtLeast("2.3")) {
      assertThat(run.passed().verdict().errors()).isEmpty();
    } else {
      assertThat(run.error(Check.UPGRADE).message()).contains("\"count\" no longer restores");
    }
  }

  private Launched storeAndCheck(String test, boolean changed) {
    String baselines = folder.resolve("my baselines").toString();
    assertThat(
            Launched.with(
                    Map.of("baselines", baselines, "storeBaselines", "true"), Jobs.class, test)
                .passed()
                .verdict()
                .notices())
        .contains("Stored its baseline.");
    Jobs.changed = changed;
    return Launched.with(Map.of("baselines", baselines), Jobs.class, test);
  }

  static class Jobs {
    static volatile boolean changed;

    private final StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment();

    @PipelineTest
    void counts() throws Exception {
      assertThat(
              env.fromData(Numbers.ALL)
                  .keyBy(number -> number % 2)
                  .map(new Count(changed))
                  .uid("count")
                  .executeAndCollect(100))
          .contains(12L);
    }

    @PipelineTest
    void writesFiles(@TempDir Path folder) throws Exception {
      assertThat(FileRows.written(env, folder)).isEqualTo(Numbers.ALL);
    }
  }

  private static final class Count extends RichMapFunction<Long, Long> {
    private final boolean expires;
    private transient ValueState<Long> count;

    Count(boolean expires) {
      this.expires = expires;
    }

    @Override
    public void open(OpenContext context) {
      ValueStateDescriptor<Long> state = new ValueStateDescriptor<>("count", Types.LONG);
      if (expires) {
        state.enableTimeToLive(StateTtlConfig.newBuilder(Duration.ofDays(1)).build());
      }
      count = getRuntimeContext().getState(state);
    }

    @Override
    public Long map(Long number) throws IOException {
      count.update(count.value() == null ? 1 : count.value() + 1);
      return count.value();
    }
  }
}
