package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import java.util.List;

class ScriptedIT {

  @PipelineTest
  void aWindowFiresOnceTheWatermarkHasPassedIt(Pipeline pipeline) {
    Input<Ride> rides = pipeline.input(Ride.class).jobWatermarks(Jobs.watermarks());
    Output<Ride> takings = pipeline.output(Jobs.perMinute(rides.stream()));

    rides.send(Story.FIRST, Story.SECOND);
    assertEquals(List.of(), takings.take());
    rides.send(Story.NEXT_MINUTE);
    assertEquals(List.of(Story.FIRST.plus(Story.SECOND)), takings.take());
    rides.end();
    assertEquals(List.of(Story.NEXT_MINUTE), takings.take());
  }
}
