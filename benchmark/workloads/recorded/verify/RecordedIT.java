package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.recording.Recording;
import java.time.Duration;

class RecordedIT {

  @PipelineTest
  void theRecordingKeepsEveryCent(Pipeline pipeline) throws Exception {
    Input<Ride> rides = pipeline.input(Ride.class).jobWatermarks(Jobs.watermarks());
    Output<Ride> takings = pipeline.output(Jobs.tumbling(rides.stream(), Duration.ofMinutes(10)));

    rides.replay(Recording.csv(RideFile.path(), Ride.class));
    rides.end();

    assertEquals(Ride.takings(Sizes.of("events")), Ride.cents(takings.take()));
    Figures.note("heapLimit", Runtime.getRuntime().maxMemory());
  }
}
