package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.reader.TextLineInputFormat;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class RecordedIT extends OnCluster {

  @Test
  void theRecordingKeepsEveryCent() throws Exception {
    FileSource<String> file =
        FileSource.forRecordStreamFormat(
                new TextLineInputFormat(), new Path(RideFile.path().toUri()))
            .build();
    DataStream<Ride> rides =
        StreamExecutionEnvironment.getExecutionEnvironment()
            .fromSource(file, WatermarkStrategy.noWatermarks(), "rides")
            .filter(line -> !line.equals(RideFile.HEADER))
            .map(Ride::parse)
            .assignTimestampsAndWatermarks(Jobs.watermarks());

    assertEquals(
        Ride.takings(Sizes.of("events")),
        Bounded.cents(Jobs.tumbling(rides, Duration.ofMinutes(10))));
  }
}
