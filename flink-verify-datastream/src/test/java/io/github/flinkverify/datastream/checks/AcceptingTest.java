package io.github.flinkverify.datastream.checks;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcceptingTest {
  @TempDir Path folder;

  @AfterEach
  void reset() {
    Jobs.stragglers = 1;
  }

  @Test
  void anAcceptedFindingPassesUntilItGrows() throws IOException {
    run("losesEvents", true).passed();
    assertThat(entries())
        .containsExactly(Jobs.class.getName() + "#losesEvents | late-events | sum | 1");
    assertThat(run("losesEvents", false).passed().verdict().allowed()).hasSize(1);

    Jobs.stragglers = 2;
    assertThat(run("losesEvents", false).error(Check.LATE_EVENTS).count()).isEqualTo(2);
  }

  @Test
  void whatATestAllowsStaysOutOfTheFile() throws IOException {
    run("allowsItsLoss", true).passed();
    assertThat(entries()).isEmpty();
  }

  @Test
  void aTestThatFailsUnwatchedTooIsNotAccepted() {
    assertThat(run("assertsWrongly", true).failure()).hasMessageContaining("not found");
    assertThat(folder.resolve("accepted.txt")).doesNotExist();
  }

  private Launched run(String method, boolean accept) {
    return Launched.with(
        Map.of(
            "depth",
            "quick",
            "accept",
            "" + accept,
            "accepted",
            folder.resolve("accepted.txt").toString()),
        Jobs.class,
        method);
  }

  private List<String> entries() throws IOException {
    return Files.readAllLines(folder.resolve("accepted.txt")).stream()
        .filter(line -> line.startsWith("io."))
        .toList();
  }

  static class Jobs {
    static int stragglers = 1;

    @PipelineTest(parallelism = 1)
    void losesEvents() throws Exception {
      assertThat(sums()).contains(5_000L);
    }

    @PipelineTest(parallelism = 1)
    @Allow(check = Check.LATE_EVENTS, reason = "on purpose")
    void allowsItsLoss() throws Exception {
      assertThat(sums()).contains(5_000L);
    }

    @PipelineTest(parallelism = 1)
    void assertsWrongly() throws Exception {
      assertThat(sums()).as("not found").contains(7L);
    }

    private static List<Long> sums() throws Exception {
      return StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(List.of(100L, 5_000L, 200L, 300L).subList(0, 2 + stragglers))
          .assignTimestampsAndWatermarks(
              WatermarkStrategy.<Long>forMonotonousTimestamps()
                  .withTimestampAssigner((time, previous) -> time))
          .windowAll(TumblingEventTimeWindows.of(Duration.ofSeconds(1)))
          .reduce(Long::sum)
          .uid("sum")
          .executeAndCollect(10);
    }
  }
}
