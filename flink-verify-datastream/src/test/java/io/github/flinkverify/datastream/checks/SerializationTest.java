package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.at;
import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.sumPerTenSeconds;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import java.io.IOException;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.types.Value;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types that do, and do not, come back as they were written. */
class SerializationTest {

  @ParameterizedTest
  @ValueSource(
      strings = {"lossyRecordBetweenTasks", "lossyValueInState", "lossyRecordInASideOutput"})
  void aValueThatComesBackUnequalIsAnError(String job) {
    assertThat(Launched.standard(Jobs.class, job).error(Check.SERIALIZATION).message())
        .contains("Price", "does not survive", "cents");
  }

  @Test
  void aTypeThatFallsBackToKryoIsAWarning() {
    assertThat(Launched.standard(Jobs.class, "opaqueRecord").warning(Check.SERIALIZATION).message())
        .contains("Opaque", "Kryo");
  }

  @Test
  void aRecordOfKnownTypesPasses() {
    Launched.standard(Jobs.class, "sound").clean(Check.SERIALIZATION);
  }

  /** Its own serialization rounds it to whole units. */
  public static final class Price implements Value {
    private long cents;

    static Price of(Event event) {
      Price price = new Price();
      price.cents = 150L * event.value();
      return price;
    }

    @Override
    public void write(DataOutputView out) throws IOException {
      out.writeLong(cents / 100);
    }

    @Override
    public void read(DataInputView in) throws IOException {
      cents = in.readLong() * 100;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Price price && price.cents == cents;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(cents);
    }
  }

  static final class Opaque {
    private int value;
  }

  static class Jobs {
    @PipelineTest
    void lossyRecordBetweenTasks() throws Exception {
      assertEquals(
          4, total(env().fromData(steady(4, 2)).map(Price::of).rebalance().map(price -> at(0))));
    }

    @PipelineTest
    void lossyValueInState() throws Exception {
      assertEquals(
          8,
          total(
              env()
                  .fromData(steady(8, 2))
                  .keyBy(Event::key)
                  .map(
                      new RichMapFunction<Event, Event>() {
                        @Override
                        public Event map(Event event) throws IOException {
                          getRuntimeContext()
                              .getState(new ValueStateDescriptor<>("last", Price.class))
                              .update(Price.of(event));
                          return event;
                        }
                      })
                  .uid("prices")));
    }

    @PipelineTest
    void lossyRecordInASideOutput() throws Exception {
      OutputTag<Price> prices = new OutputTag<>("prices", TypeInformation.of(Price.class));
      assertEquals(
          4,
          total(
              env()
                  .fromData(steady(4, 2))
                  .process(
                      new ProcessFunction<Event, Event>() {
                        @Override
                        public void processElement(
                            Event event, Context context, Collector<Event> out) {
                          context.output(prices, Price.of(event));
                        }
                      })
                  .getSideOutput(prices)
                  .rebalance()
                  .map(price -> at(0))));
    }

    @PipelineTest
    void opaqueRecord() throws Exception {
      assertEquals(
          4,
          total(
              env()
                  .fromData(steady(4, 2))
                  .map(event -> new Opaque())
                  .rebalance()
                  .map(opaque -> at(opaque.value))));
    }

    @PipelineTest
    void sound() throws Exception {
      assertEquals(4, total(sumPerTenSeconds(timed(steady(4, 2)))));
    }
  }
}
