package shop;

import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.kafka.Kafka;
import io.github.flinkverify.kafka.Message;
import io.github.flinkverify.kafka.Topic;

class BadRecordsIT {

  @PipelineTest
  void aTombstoneBreaksTheDeserializer(Kafka kafka) throws Exception {
    copy(kafka, Message.tombstone("gone"));
  }

  @PipelineTest
  void aMalformedRecordBreaksTheDeserializer(Kafka kafka) throws Exception {
    copy(kafka, Message.of("three"));
  }

  private static void copy(Kafka kafka, Message third) throws Exception {
    Topic input = kafka.topicNamed("numbers", 2);
    Topic output = kafka.topic("output");
    Jobs.write(Jobs.read(Jobs.source(kafka, input)), kafka, output, AT_LEAST_ONCE).executeAsync();

    input.send(1, "1", "2");
    input.send(third.to(1));

    assertThat(output.takeValues()).contains("1", "2");
  }
}
