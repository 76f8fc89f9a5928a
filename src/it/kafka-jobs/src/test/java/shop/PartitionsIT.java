package shop;

import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.kafka.Kafka;
import io.github.flinkverify.kafka.Message;
import io.github.flinkverify.kafka.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

class PartitionsIT {

  private static final WatermarkStrategy<Long> IN_ORDER =
      WatermarkStrategy.forMonotonousTimestamps();

  @PipelineTest
  void anEmptyPartitionHoldsTheWindowsBack(Kafka kafka) throws Exception {
    assertThat(countPerTenSeconds(kafka, 3, IN_ORDER).takeValues()).isNotEmpty();
  }

  @PipelineTest
  void anEmptyPartitionThatWillGoIdleIsNoFault(Kafka kafka) throws Exception {
    Topic counts = countPerTenSeconds(kafka, 3, IN_ORDER.withIdleness(Duration.ofMinutes(10)));

    assertThat(counts.takeValues()).isEmpty();
  }

  @PipelineTest
  void partitionsThatAllHaveRecordsCloseTheirWindows(Kafka kafka) throws Exception {
    assertThat(countPerTenSeconds(kafka, 2, IN_ORDER).takeValues()).containsExactly("10", "10");
  }

  /** Sends a record for each of 30 seconds, to partitions 0 and 1 only. */
  private static Topic countPerTenSeconds(
      Kafka kafka, int partitions, WatermarkStrategy<Long> strategy) throws Exception {
    Topic input = kafka.topic("input", partitions);
    Topic output = kafka.topic("output");
    input.send(
        IntStream.range(0, 30)
            .mapToObj(i -> Message.of("1").at(Instant.ofEpochSecond(i)).to(i % 2)));
    DataStream<Long> counts =
        Jobs.read(Jobs.source(kafka, input), strategy)
            .keyBy(one -> one)
            .window(TumblingEventTimeWindows.of(Duration.ofSeconds(10)))
            .reduce(Long::sum)
            .name("counts")
            .uid("counts");
    Jobs.write(counts, kafka, output, AT_LEAST_ONCE).executeAsync();
    return output;
  }
}
