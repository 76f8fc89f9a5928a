package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import java.io.IOException;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Results that differ between the heap and RocksDB. */
class StateBackendTest {

  @ParameterizedTest
  @CsvSource({
    "changedInPlaceOnTheHeap, passes as it is",
    "changedInPlaceOnRocksDb, fails on its own state backend"
  })
  void aValueThatIsChangedAndNotWrittenBackIsAnError(String job, String verdict) {
    assertThat(Launched.standard(Jobs.class, job).error(Check.STATE_BACKEND).message())
        .contains(verdict, "update()");
  }

  @Test
  void aValueThatIsWrittenBackPassesOnTheOtherBackend() {
    assertThat(
            Launched.standard(Jobs.class, "writtenBack")
                .clean(Check.STATE_BACKEND)
                .outcomes(Check.STATE_BACKEND)
                .get(0)
                .detail())
        .doesNotContain("no keyed state");
  }

  @Test
  void aKeyedOperatorThatKeepsNothingNeedsNoRerun() {
    assertThat(
            Launched.standard(Jobs.class, "stateless")
                .clean(Check.STATE_BACKEND)
                .outcomes(Check.STATE_BACKEND)
                .get(0)
                .detail())
        .contains("no keyed state");
  }

  static class Jobs {
    @PipelineTest
    void changedInPlaceOnTheHeap() throws Exception {
      counts(env(), false);
    }

    @PipelineTest
    void changedInPlaceOnRocksDb() throws Exception {
      counts(env("state.backend.type", "rocksdb"), false);
    }

    @PipelineTest
    void writtenBack() throws Exception {
      counts(env(), true);
    }

    @PipelineTest
    void stateless() throws Exception {
      assertEquals(4, total(env().fromData(steady(4, 2)).keyBy(Event::key).map(event -> event)));
    }

    private static void counts(StreamExecutionEnvironment env, boolean writesBack)
        throws Exception {
      assertEquals(
          2 * (1 + 2 + 3 + 4),
          total(
              env.fromData(steady(8, 2))
                  .keyBy(Event::key)
                  .map(new Count(writesBack))
                  .uid("count")));
    }
  }

  private static final class Count extends RichMapFunction<Event, Event> {
    private final boolean writesBack;

    Count(boolean writesBack) {
      this.writesBack = writesBack;
    }

    @Override
    public Event map(Event event) throws IOException {
      ValueState<int[]> state =
          getRuntimeContext().getState(new ValueStateDescriptor<>("count", int[].class));
      if (state.value() == null) {
        state.update(new int[1]);
      }
      int[] count = state.value();
      count[0]++;
      if (writesBack) {
        state.update(count);
      }
      return new Event(event.key(), event.millis(), count[0]);
    }
  }
}
