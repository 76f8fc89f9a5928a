package it;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/** An endless source, no watermarks before a window, and no uid. */
public final class ClickJob {

  public static void main(String[] arguments) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    DataGeneratorSource<Long> clicks =
        new DataGeneratorSource<>(
            number -> {
              Files.writeString(Path.of("source-was-read"), "");
              return number;
            },
            Long.MAX_VALUE,
            Types.LONG);
    env.fromSource(clicks, WatermarkStrategy.noWatermarks(), "clicks")
        .keyBy(click -> click % 10)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .reduce(Long::sum)
        .name(arguments[1])
        .print();
    env.execute();
  }
}
