package shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.kafka.Kafka;
import io.github.flinkverify.kafka.Message;
import io.github.flinkverify.kafka.Topic;
import java.time.Instant;

class RevenueIT {

  @PipelineTest(exactlyOnce = true)
  void aMinuteIsSummedOnceBothPartitionsHavePassedIt(Kafka kafka) throws Exception {
    Topic orders = kafka.topic("orders", 2);
    Topic revenue = kafka.topic("revenue");
    RevenueJob.main(kafka.bootstrapServers(), orders.name(), revenue.name());

    orders.send(
        order("US,100", "10:00:10").to(0),
        order("EU,40", "10:00:20").to(1),
        Message.tombstone("cancelled").to(1),
        order("US,200", "10:00:30").to(1),
        order("US,1", "10:01:30").to(0));
    assertThat(revenue.takeValues()).isEmpty();

    orders.send(order("EU,1", "10:01:30").to(1));
    assertThat(revenue.takeValues()).containsExactlyInAnyOrder("US,300", "EU,40");
  }

  private static Message order(String value, String time) {
    return Message.of(value).at(Instant.parse("2026-03-01T" + time + "Z"));
  }
}
