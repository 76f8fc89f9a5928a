package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

class WideIT extends OnCluster {
  @JobTest
  void threeShufflesKeepEveryCent() throws Exception {
    // The first job in a JVM mostly loads classes, which is not the cost in question.
    run(2, 200);
    long start = System.nanoTime();
    run(Sizes.of("parallelism"), Sizes.of("events"));
    Figures.note("seconds", (System.nanoTime() - start) / 1e9);
  }

  private static void run(int parallelism, int events) throws Exception {
    List<Ride> input = Ride.first(events);
    DataStream<Ride> rides =
        StreamExecutionEnvironment.getExecutionEnvironment()
            .setParallelism(parallelism)
            .fromData(input)
            .assignTimestampsAndWatermarks(Jobs.watermarks())
            .keyBy(Ride::id)
            .map(ride -> ride)
            .rebalance()
            .filter(ride -> ride.cents() >= 0);
    assertEquals(Ride.takings(events), Bounded.cents(Jobs.perMinute(rides)));
  }
}
