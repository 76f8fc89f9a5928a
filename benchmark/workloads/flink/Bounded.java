package workload;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;

/** The ordinary way to test a job: a list in, {@code executeAndCollect} out. */
final class Bounded {

  private Bounded() {}

  static DataStream<Ride> stream(List<Ride> rides) {
    return StreamExecutionEnvironment.getExecutionEnvironment()
        .fromData(rides)
        .uid("rides")
        .assignTimestampsAndWatermarks(Jobs.watermarks());
  }

  static long cents(DataStream<Ride> output) throws Exception {
    long cents = 0;
    try (CloseableIterator<Ride> rides = output.executeAndCollect()) {
      while (rides.hasNext()) {
        cents += rides.next().cents();
      }
    }
    return cents;
  }

  static void assertCountsEachRide(int times, UnaryOperator<DataStream<Ride>> job)
      throws Exception {
    int events = Sizes.of("events");
    assertEquals(times * Ride.takings(events), cents(job.apply(stream(Ride.first(events)))));
  }
}
