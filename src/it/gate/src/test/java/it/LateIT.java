package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

class LateIT {
  @PipelineTest
  void dropsOne() throws Exception {
    getExecutionEnvironment()
        .fromData(1_000L, 12_000L, 5_000L)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Long>forMonotonousTimestamps()
                .withTimestampAssigner((millis, ignored) -> millis))
        .keyBy(millis -> "all")
        .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
        .reduce(Long::max)
        .uid("latest")
        .executeAndCollect(10);
  }
}
