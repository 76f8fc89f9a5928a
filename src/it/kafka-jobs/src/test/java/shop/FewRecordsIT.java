package shop;

import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.kafka.Kafka;
import io.github.flinkverify.kafka.Topic;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

class FewRecordsIT {
  @PipelineTest
  void threeMessagesShowALeak(Kafka kafka) throws Exception {
    Topic input = kafka.topic("input", 2);
    Topic output = kafka.topic("output", 2);
    input.send(0, "1", "2", "3");
    DataStream<Long> kept =
        Jobs.read(Jobs.source(kafka, input)).keyBy(number -> 0L).map(new Keep()).uid("keep");
    Jobs.write(kept, kafka, output, AT_LEAST_ONCE).executeAsync();

    assertThat(output.takeValues()).containsExactlyInAnyOrder("1", "2", "3");
  }

  private static final class Keep extends RichMapFunction<Long, Long> {
    @Override
    public Long map(Long number) throws Exception {
      getRuntimeContext().getListState(new ListStateDescriptor<>("all", Types.LONG)).add(number);
      return number;
    }
  }
}
