package workload;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** A job with an endless source and no test. */
public final class TakingsJob {
  private TakingsJob() {}

  /** Runs for ever. */
  public static void main(String[] arguments) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.fromSequence(0, Long.MAX_VALUE)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Long>forMonotonousTimestamps()
                .withTimestampAssigner((number, previous) -> number))
        .keyBy(number -> number % 8)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .reduce(Long::sum)
        .uid("takings")
        .print();
    env.execute();
  }
}
