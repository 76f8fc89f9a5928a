package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import java.util.Arrays;

class StepsIT {

  @PipelineTest
  void eachStepSendsOneRideThroughAWindow(Pipeline pipeline) throws Exception {
    Input<Ride> rides = pipeline.input(Ride.class).jobWatermarks(Jobs.watermarks());
    Output<Ride> takings = pipeline.output(Jobs.perMinute(rides.stream()));
    long[] nanos = new long[Sizes.of("steps")];

    for (int step = 0; step < nanos.length; step++) {
      Ride ride = Ride.at(step, Ride.STATIONS);
      long start = System.nanoTime();
      rides.send(ride);
      nanos[step] = System.nanoTime() - start;
    }
    rides.end();

    assertEquals(Ride.takings(nanos.length), Ride.cents(takings.take()));
    Arrays.sort(nanos);
    Figures.note("median", nanos[nanos.length / 2] / 1e6);
    Figures.note("p99", nanos[nanos.length * 99 / 100] / 1e6);
  }
}
