package shop;

import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.kafka.Kafka;
import io.github.flinkverify.kafka.Topic;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.assertj.core.api.InstanceOfAssertFactories;

class WaitsIT {

  @PipelineTest
  void onlyAWaitThatTheJobLeavesOpenIsShortened(Kafka kafka) throws Exception {
    Topic input = kafka.topic("input", 2);
    Topic output = kafka.topic("output");
    KafkaSource<Long> source =
        Jobs.source(kafka, input).setProperty("retry.backoff.ms", "7").build();
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    Jobs.write(
            env.fromSource(source, WatermarkStrategy.noWatermarks(), "numbers"),
            kafka,
            output,
            AT_LEAST_ONCE)
        .executeAsync();

    input.send(0, "1", "2");

    assertThat(output.takeValues()).contains("1", "2");
    assertThat(source)
        .extracting("props", InstanceOfAssertFactories.MAP)
        .containsEntry("retry.backoff.ms", "7")
        .containsEntry("fetch.max.wait.ms", "10");
  }
}
