package shop;

import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.apache.flink.connector.base.DeliveryGuarantee.EXACTLY_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.kafka.Kafka;
import io.github.flinkverify.kafka.Message;
import io.github.flinkverify.kafka.Topic;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class DeliveryIT {

  private static final List<String> NUMBERS =
      LongStream.range(0, 40).mapToObj(String::valueOf).toList();

  private Kafka kafka;
  private Topic input;
  private Topic output;

  @BeforeEach
  void createTopics(Kafka given) {
    kafka = given;
    input = kafka.topic("input", 2);
    output = kafka.topic("output", 2);
  }

  @AfterEach
  void theBrokersLibrariesAreNotOnTheTestClasspath() throws IOException {
    ClassLoader loader = getClass().getClassLoader();

    assertThat(loader.getResource("kafka/server/KafkaRaftServer.class")).isNull();
    assertThat(loader.getResource("org/slf4j/impl/StaticLoggerBinder.class") + "")
        .doesNotContain("slf4j-nop");
    assertThat(Collections.list(loader.getResources("org/apache/kafka/common/Uuid.class")))
        .hasSize(1);
  }

  @PipelineTest(exactlyOnce = true)
  void anExactlyOnceSinkWritesEachRecordOnceThroughCrashes() throws Exception {
    copiesEachRecordOnce(EXACTLY_ONCE);
  }

  @PipelineTest(exactlyOnce = true)
  void anAtLeastOnceSinkRepeatsRecordsAfterACrash() throws Exception {
    copiesEachRecordOnce(AT_LEAST_ONCE);
  }

  @PipelineTest
  void anAtLeastOnceSinkPassesWhenNothingMoreIsDeclared() throws Exception {
    copiesEachRecordOnce(AT_LEAST_ONCE);
  }

  @PipelineTest
  void aBoundedJobsOutputIsTakenAfterItsEnd() throws Exception {
    input.send(NUMBERS.stream().map(Message::of));
    var source = Jobs.source(kafka, input).setBounded(OffsetsInitializer.latest());

    Jobs.write(Jobs.read(source), kafka, output, EXACTLY_ONCE).execute();

    assertThat(output.takeValues()).containsExactlyInAnyOrderElementsOf(NUMBERS);
  }

  @PipelineTest
  void aJobThatStartsAtTheLatestOffsetsSeesOnlyWhatFollows() throws Exception {
    input.send(0, "1");
    var source = Jobs.source(kafka, input).setStartingOffsets(OffsetsInitializer.latest());
    Jobs.write(Jobs.read(source), kafka, output, AT_LEAST_ONCE).executeAsync();

    input.awaitReaders();
    input.send(0, "2", "3", "4");

    assertThat(output.takeValues()).containsExactlyInAnyOrder("2", "3", "4");
  }

  @PipelineTest
  void outputIsAwaitedThroughATopicBetweenTwoJobs() throws Exception {
    Topic between = kafka.topic("between", 2);
    var second = Jobs.source(kafka, between).setProperty("isolation.level", "read_committed");
    Jobs.write(Jobs.read(second), kafka, output, AT_LEAST_ONCE).executeAsync();
    Jobs.write(Jobs.read(Jobs.source(kafka, input)), kafka, between, EXACTLY_ONCE).executeAsync();

    between.awaitReaders();
    input.send(NUMBERS.stream().map(Message::of));

    assertThat(output.takeValues()).containsExactlyInAnyOrderElementsOf(NUMBERS);
  }

  @PipelineTest
  void outputFromTheWallClockIsAwaitedByItsCount() throws Exception {
    input.send(0, "1", "2", "3", "4");
    DataStream<Long> delayed =
        Jobs.read(Jobs.source(kafka, input))
            .keyBy(number -> number)
            .process(new Delay())
            .uid("delay");

    Jobs.write(delayed, kafka, output, EXACTLY_ONCE).executeAsync();

    assertThat(output.takeValues(4)).containsExactlyInAnyOrder("1", "2", "3", "4");
  }

  private static final class Delay extends KeyedProcessFunction<Long, Long, Long> {
    @Override
    public void processElement(Long number, Context context, Collector<Long> out) {
      TimerService timers = context.timerService();
      timers.registerProcessingTimeTimer(timers.currentProcessingTime() + 300);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Long> out) {
      out.collect(context.getCurrentKey());
    }
  }

  private void copiesEachRecordOnce(DeliveryGuarantee guarantee) throws Exception {
    input.send(NUMBERS.stream().map(Message::of));

    Jobs.write(Jobs.read(Jobs.source(kafka, input)), kafka, output, guarantee).executeAsync();

    assertThat(output.takeValues(NUMBERS.size())).containsExactlyInAnyOrderElementsOf(NUMBERS);
  }
}
