package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.within;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.Test;

class ConnectorStateTest {
  @Test
  void aSourceThatStoresOnlyItsPositionPasses() {
    Launched.standard(Jobs.class, "readsItsOwnSource").clean(Check.STATE_GROWTH);
  }

  @Test
  void aSourceOfWhichNoCheckpointWasTakenHasNotPassed() {
    for (Launched run :
        List.of(
            Launched.quick(Jobs.class, "readsItsOwnSource"),
            Launched.standard(Jobs.class, "cannotBeRunAgain"))) {
      assertThat(run.passed().outcomes(Check.STATE_GROWTH))
          .singleElement()
          .satisfies(
              outcome -> assertThat(outcome.reason()).contains("shows only at the checkpoints"));
    }
  }

  @Test
  void aWriterThatStoresEveryRowItEverWroteFails() {
    assertThat(
            Launched.standard(Jobs.class, "remembersEveryRow").error(Check.STATE_GROWTH).message())
        .contains("The state of its writers is larger in each checkpoint");
  }

  static class Jobs {
    private static final String ONCE = "connector-state-test.ran";

    @PipelineTest
    void readsItsOwnSource() throws Exception {
      assertThat(
              env()
                  .fromSource(new ListSource(0, true, 20), within(0), "rows")
                  .uid("rows")
                  .setParallelism(1)
                  .executeAndCollect(100))
          .hasSize(20);
    }

    @PipelineTest
    void remembersEveryRow() throws Exception {
      StreamExecutionEnvironment env = env();
      env.fromData(steady(300, 2)).sinkTo(new Remembering()).uid("table");
      env.execute();
    }

    @PipelineTest
    void cannotBeRunAgain() throws Exception {
      readsItsOwnSource();
      assertThat(System.setProperty(ONCE, "run")).isNull();
    }
  }

  private static final class Remembering extends DiscardingSink<Event>
      implements SupportsWriterState<Event, String> {
    @Override
    public StatefulSinkWriter<Event, String> createWriter(WriterInitContext context) {
      return restoreWriter(context, List.of());
    }

    @Override
    public StatefulSinkWriter<Event, String> restoreWriter(
        WriterInitContext context, Collection<String> stored) {
      List<String> written = new ArrayList<>(stored);
      return new StatefulSinkWriter<>() {
        @Override
        public void write(Event event, Context at) {
          written.add(event.toString());
        }

        @Override
        public void flush(boolean end) {}

        @Override
        public List<String> snapshotState(long checkpoint) {
          return List.copyOf(written);
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public SimpleVersionedSerializer<String> getWriterStateSerializer() {
      return new SimpleVersionedSerializer<>() {
        @Override
        public int getVersion() {
          return 1;
        }

        @Override
        public byte[] serialize(String row) {
          return row.getBytes(UTF_8);
        }

        @Override
        public String deserialize(int version, byte[] bytes) {
          return new String(bytes, UTF_8);
        }
      };
    }
  }
}
