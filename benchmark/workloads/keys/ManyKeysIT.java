package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

class ManyKeysIT extends OnCluster {

  @JobTest
  void everyKeyIsHeldAtOnce() throws Exception {
    // The first job in a JVM mostly loads classes, which is not the cost in question.
    run(200, Ride.STATIONS);
    long start = System.nanoTime();
    run(Sizes.of("events"), Sizes.of("keys"));
    Figures.note("seconds", (System.nanoTime() - start) / 1e9);
  }

  // A window spans five rides of each station. A second one sums them, to keep the sink cheap.
  private static void run(int events, int stations) throws Exception {
    Duration window = Duration.ofSeconds(5L * stations);
    DataStream<Ride> rides =
        StreamExecutionEnvironment.getExecutionEnvironment()
            .fromSequence(0, events - 1)
            .setParallelism(1)
            .map(index -> Ride.at(index, stations))
            .setParallelism(1)
            .assignTimestampsAndWatermarks(Jobs.watermarks());
    DataStream<Ride> totals =
        Jobs.tumbling(rides, window)
            .windowAll(TumblingEventTimeWindows.of(window))
            .reduce(Ride::plus)
            .uid("totals");
    assertEquals(Ride.takings(events), Bounded.cents(totals));
  }
}
