package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.observation.Omission;
import java.io.IOException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A check passes only for operators and state that it knows. */
class RecognitionTest {

  @ParameterizedTest
  @ValueSource(strings = {"ownOperatorWithState", "ownOperatorThatReadsWatermarks"})
  void anOperatorOfTheUsersOwnLeavesTheChecksOfTimeNotRun(String job) {
    Launched run = Launched.standard(Jobs.class, job).passed();

    for (Check check : List.of(Check.LATE_EVENTS, Check.STALLED_WATERMARK)) {
      assertThat(run.outcomes(check))
          .singleElement()
          .satisfies(outcome -> {
            assertThat(outcome.cause()).isEqualTo(Omission.Cause.UNSUPPORTED);
            assertThat(outcome.part()).contains("own");
            assertThat(outcome.detail()).contains(RecognitionTest.class.getName());
          });
    }
    run.clean(Check.UNSTABLE_KEY).clean(Check.SERIALIZATION);
  }

  @Test
  void oneWithNoStateThatIgnoresTimeIsKnownWellEnough() {
    Launched.quick(Jobs.class, "ownPlainOperator")
        .clean(Check.LATE_EVENTS)
        .clean(Check.STATE_GROWTH);
  }

  @ParameterizedTest
  @ValueSource(strings = {"leakBehindAChangelog", "leakUnderLatencyTracking"})
  void aLeakIsFoundBehindAWrapper(String job) {
    assertThat(Launched.quick(Jobs.class, job).error(Check.STATE_GROWTH).message())
        .contains("seen");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ttlBehindAChangelog", "ttlUnderLatencyTracking"})
  void aTimeToLiveIsFoundBehindAWrapper(String job) {
    Launched.quick(Jobs.class, job).clean(Check.STATE_GROWTH);
  }

  @Test
  void anExceptionInAProbeIsOurFailureAndNotTheJobs() {
    Launched run = Launched.standard(Jobs.class, "keyThatThrowsOnceCopied").passed();

    assertThat(run.outcomes(Check.UNSTABLE_KEY))
        .extracting(Outcome::cause)
        .containsExactly(Omission.Cause.OWN_FAILURE);
    run.clean(Check.LATE_EVENTS);
  }

  static class Jobs {
    private static final String CHANGELOG = "state.changelog.enabled";
    private static final String TRACKING = "state.latency-track.keyed-state-enabled";

    @PipelineTest
    void ownOperatorWithState() throws Exception {
      assertEquals(
          4,
          total(
              timed(steady(4, 2))
                  .keyBy(Event::key)
                  .transform("own", Types.POJO(Event.class), new Forward())));
    }

    @PipelineTest
    void ownOperatorThatReadsWatermarks() throws Exception {
      assertEquals(
          4, total(timed(steady(4, 2)).transform("own", Types.POJO(Event.class), new Timely())));
    }

    @PipelineTest
    void ownPlainOperator() throws Exception {
      assertEquals(
          4, total(timed(steady(4, 2)).transform("own", Types.POJO(Event.class), new Forward())));
    }

    @PipelineTest
    void leakBehindAChangelog() throws Exception {
      deduplicate(CHANGELOG, false);
    }

    @PipelineTest
    void leakUnderLatencyTracking() throws Exception {
      deduplicate(TRACKING, false);
    }

    @PipelineTest
    void ttlBehindAChangelog() throws Exception {
      deduplicate(CHANGELOG, true);
    }

    @PipelineTest
    void ttlUnderLatencyTracking() throws Exception {
      deduplicate(TRACKING, true);
    }

    @PipelineTest
    void keyThatThrowsOnceCopied() throws Exception {
      assertEquals(
          4,
          total(
              env()
                  .fromData(steady(4, 2))
                  .keyBy(event -> new Picky(DayOfWeek.MONDAY))
                  .map(event -> event)));
    }

    private static void deduplicate(String option, boolean expires) throws Exception {
      assertEquals(
          300,
          total(
              env(option, "true")
                  .fromData(steady(300, 300))
                  .keyBy(Event::key)
                  .filter(
                      new RichFilterFunction<Event>() {
                        @Override
                        public boolean filter(Event event) throws IOException {
                          ValueStateDescriptor<Boolean> descriptor =
                              new ValueStateDescriptor<>("seen", Types.BOOLEAN);
                          if (expires) {
                            descriptor.enableTimeToLive(
                                StateTtlConfig.newBuilder(Duration.ofHours(1)).build());
                          }
                          ValueState<Boolean> seen = getRuntimeContext().getState(descriptor);
                          boolean first = seen.value() == null;
                          seen.update(true);
                          return first;
                        }
                      })
                  .uid("first")));
    }
  }

  /** Only a probe ever gives it a constant that is not the JVM's own. */
  public record Picky(DayOfWeek day) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Picky key && key.day == day;
    }

    @Override
    public int hashCode() {
      return Map.of(DayOfWeek.MONDAY, 1).get(day);
    }
  }

  private static class Forward extends AbstractStreamOperator<Event>
      implements OneInputStreamOperator<Event, Event> {
    @Override
    public void processElement(StreamRecord<Event> record) {
      output.collect(record);
    }
  }

  private static final class Timely extends Forward {
    private long watermark = Long.MIN_VALUE;

    @Override
    public void processElement(StreamRecord<Event> record) {
      if (record.getTimestamp() > watermark) {
        output.collect(record);
      }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
      watermark = mark.getTimestamp();
      super.processWatermark(mark);
    }
  }
}
