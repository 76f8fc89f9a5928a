package workload;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.kafka.Kafka;
import io.github.flinkverify.kafka.Message;
import io.github.flinkverify.kafka.Topic;

class KafkaIT {

  @PipelineTest
  void everyTotalIsCommittedOnce(Kafka kafka) throws Exception {
    int events = Sizes.of("events");
    Topic rides = kafka.topic("rides", 2);
    Topic totals = kafka.topic("totals");
    rides.send(
        Ride.first(events).stream().map(ride -> Message.of(ride.line()).to((int) ride.id() % 2)));

    KafkaJob.between(kafka.bootstrapServers(), rides.name(), totals.name()).executeAsync();

    KafkaJob.assertTotals(events, totals.takeValues());
  }
}
