package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.sumPerTenSeconds;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static io.github.flinkverify.datastream.checks.Streams.within;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs with many channels, in which only stragglers wait. */
class WideJobTest {
  private static final Map<String, String> WIDE = Map.of("parallelism", "4", "slots", "5");

  @ParameterizedTest
  @ValueSource(strings = {"stragglersInOneInput", "stragglersBesideAnotherInput"})
  void everyStragglerStillMeetsItsWatermark(String job) {
    assertThat(Launched.with(WIDE, Jobs.class, job).error(Check.LATE_EVENTS).count()).isEqualTo(3);
  }

  @Test
  void callsThatBlockOverlap() {
    Launched.with(Map.of("parallelism", "4", "slots", "5", "depth", "quick"), Jobs.class, "meeting")
        .clean(Check.LATE_EVENTS);
  }

  @Test
  void aSoundJobSurvivesItsFailures() {
    Launched.with(WIDE, Jobs.class, "sound").clean(Check.LATE_EVENTS).clean(Check.RECOVERY);
  }

  @Tag("exhaustive")
  @Test
  void twoHundredKeyedStagesRun() {
    Launched.standard(Jobs.class, "deep").clean(Check.RECOVERY).clean(Check.STATE_GROWTH);
  }

  static class Jobs {
    private static final CountDownLatch TOGETHER = new CountDownLatch(4);

    @PipelineTest
    void stragglersInOneInput() throws Exception {
      assertThat(total(sumPerTenSeconds(timed(withStragglers()).map(it -> it)))).isEqualTo(600);
    }

    @PipelineTest
    void stragglersBesideAnotherInput() throws Exception {
      DataStream<Event> one = timed(withStragglers());
      DataStream<Event> other =
          one.getExecutionEnvironment()
              .fromData(steady(600, 8))
              .assignTimestampsAndWatermarks(within(0));
      assertThat(total(sumPerTenSeconds(one.union(other).map(it -> it)))).isEqualTo(1_200);
    }

    @PipelineTest
    void meeting() throws Exception {
      assertThat(total(sumPerTenSeconds(timed(steady(40, 8)).map(Jobs::meet)))).isEqualTo(40);
    }

    @PipelineTest
    void sound() throws Exception {
      assertThat(total(sumPerTenSeconds(timed(steady(600, 8)).map(it -> it)))).isEqualTo(600);
    }

    @PipelineTest
    void deep() throws Exception {
      DataStream<Event> events = timed(steady(5, 2));
      for (int i = 0; i < 200; i++) {
        events = events.keyBy(Event::key).map(it -> it).uid("stage-" + i);
      }
      assertThat(total(sumPerTenSeconds(events))).isEqualTo(5);
    }

    // The last four records go to the four instances, and each waits for the others.
    private static Event meet(Event event) throws InterruptedException {
      if (event.millis() >= 36_000) {
        TOGETHER.countDown();
        assertThat(TOGETHER.await(1, TimeUnit.MINUTES)).isTrue();
      }
      return event;
    }

    // Each comes right behind the record that closes its window.
    private static List<Event> withStragglers() {
      List<Event> events = new ArrayList<>(steady(600, 8));
      for (int closing : new int[] {590, 300, 100}) {
        events.add(closing + 1, new Event("k0", closing * 1_000L - 1, 1));
      }
      return events;
    }
  }
}
