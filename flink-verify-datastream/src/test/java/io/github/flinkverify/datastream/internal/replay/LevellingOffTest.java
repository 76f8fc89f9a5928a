package io.github.flinkverify.datastream.internal.replay;

import static io.github.flinkverify.datastream.internal.replay.KeyedJob.DAY;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.HOUR;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.MINUTE;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.launch;
import static io.github.flinkverify.datastream.internal.replay.LeakTest.VIEWS;
import static io.github.flinkverify.datastream.internal.replay.LeakTest.byPage;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.internal.replay.LeakTest.View;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.WindowedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.Window;
import org.apache.flink.util.Collector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sound jobs whose state grows through all of their test's input, and for long after. */
class LevellingOffTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "lastHundredOfALongerInput",
        "bufferOfFiveThousand",
        "ninetyDaysPrunedByEachEvent",
        "weekOfMinutesWithATimerEachMinute",
        "dayOfTheYear",
        "minuteOfTheDay",
        "ttlForEachEntry",
        "sevenDayWindow",
        "slidingWindow",
        "sessionWindow",
        "countWindow",
        "openOrdersThatAllClose",
        "linesOfAnOrderWithATtl",
        "waitsForEachKeysNextNumber",
        "prunedByAPlainNumber",
        "histogramOfRisingValues",
        "latestOfEachDevice",
        "dailyTimerOnTheClock"
      })
  void isNoFinding(String job) {
    launch(Jobs.class, job).clean(Check.STATE_GROWTH);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          prunedByTheMachinesClock | it may release state by the machine's clock
          timestampsInAnUnknownNotation | its event time does not follow the grown input
          prunedByAnUnknownNotation | a time whose notation flink-verify does not know
          megabyteRecords | too much work
          rejectsWhatItHasSeen | the job rejects the grown input
          """)
  void whatACopyCannotShowIsNotRun(String job, String reason) {
    Launched launched = launch(Jobs.class, job).passed();
    assertThat(launched.findings(Check.STATE_GROWTH)).isEmpty();
    assertThat(launched.outcomes(Check.STATE_GROWTH))
        .singleElement()
        .satisfies(it -> assertThat(it.reason()).contains(reason));
  }

  public record Step(String shop, String orderId, String action) {}

  public record Reading(String sensorId, String site, int n, int celsius) {}

  public record Packet(String link, long seq) {}

  static final List<Reading> READINGS =
      List.of(
          new Reading("a-1", "roof", 1, 18),
          new Reading("a-2", "roof", 2, 19),
          new Reading("a-3", "roof", 3, 23));

  static class Jobs {
    @PipelineTest
    void lastHundredOfALongerInput() throws Exception {
      new KeyedJob<>(LongStream.range(0, 110).boxed().toList(), any -> "all")
          .run((value, scope) -> {
            scope.list().add(value);
            List<Long> all = scope.listed();
            scope.list().update(all.subList(Math.max(0, all.size() - 100), all.size()));
          });
    }

    @PipelineTest
    void bufferOfFiveThousand() throws Exception {
      byPage()
          .run((view, scope) -> {
            scope.list().add(view.millis());
            if (scope.count() % 5_000 == 0) {
              scope.list().clear();
            }
          });
    }

    @PipelineTest
    void ninetyDaysPrunedByEachEvent() throws Exception {
      byPage().run((view, scope) -> keepLast(scope, view.millis(), 90 * DAY));
    }

    @PipelineTest
    void weekOfMinutesWithATimerEachMinute() throws Exception {
      byPage()
          .onTimer(scope -> keepLast(scope, scope.time(), 7 * DAY))
          .run((view, scope) ->
              scope.timers().registerEventTimeTimer((scope.time() / MINUTE + 1) * MINUTE));
    }

    @PipelineTest
    void dayOfTheYear() throws Exception {
      byPage()
          .run((view, scope) ->
              scope
                  .map()
                  .put(
                      "day "
                          + Instant.ofEpochMilli(view.millis())
                              .atOffset(ZoneOffset.UTC)
                              .getDayOfYear(),
                      1L));
    }

    @PipelineTest
    void minuteOfTheDay() throws Exception {
      byPage().run((view, scope) -> scope.map().put("minute " + view.millis() % DAY / MINUTE, 1L));
    }

    @PipelineTest
    void ttlForEachEntry() throws Exception {
      byPage()
          .ttl(Duration.ofDays(30))
          .run((view, scope) -> {
            scope.list().add(view.millis());
            scope.map().put(view.visitorId(), 1L);
          });
    }

    @PipelineTest
    void sevenDayWindow() throws Exception {
      count(views().window(TumblingEventTimeWindows.of(Duration.ofDays(7))));
    }

    @PipelineTest
    void slidingWindow() throws Exception {
      count(views().window(SlidingEventTimeWindows.of(Duration.ofHours(1), Duration.ofMinutes(1))));
    }

    @PipelineTest
    void sessionWindow() throws Exception {
      count(views().window(EventTimeSessionWindows.withGap(Duration.ofDays(2))));
    }

    @PipelineTest
    void countWindow() throws Exception {
      count(views().countWindow(50_000));
    }

    @PipelineTest
    void openOrdersThatAllClose() throws Exception {
      new KeyedJob<>(steps(), Step::shop)
          .run((step, scope) -> {
            if (step.action().equals("open")) {
              scope.map().put(step.orderId(), 1L);
            } else {
              scope.map().remove(step.orderId());
            }
          });
    }

    @PipelineTest
    void linesOfAnOrderWithATtl() throws Exception {
      new KeyedJob<>(steps(), Step::orderId)
          .ttl(Duration.ofHours(1))
          .run((step, scope) -> {
            List<Long> lines =
                Objects.requireNonNullElse(scope.listInValue().value(), new ArrayList<>());
            lines.add(1L);
            scope.listInValue().update(lines);
          });
    }

    @PipelineTest
    void waitsForEachKeysNextNumber() throws Exception {
      new KeyedJob<>(
              List.of(
                  new Packet("x", 2),
                  new Packet("y", 1),
                  new Packet("x", 1),
                  new Packet("x", 3),
                  new Packet("y", 2)),
              Packet::link)
          .run((packet, scope) -> {
            List<Long> waiting = scope.listed();
            waiting.add(packet.seq());
            while (waiting.remove(
                (Long) (Objects.requireNonNullElse(scope.value().value(), 0L) + 1))) {
              scope.count();
            }
            scope.list().update(waiting);
          });
    }

    @PipelineTest
    void prunedByAPlainNumber() throws Exception {
      new KeyedJob<>(READINGS, Reading::site)
          .run((reading, scope) -> keepLast(scope, reading.n(), 10));
    }

    @PipelineTest
    void histogramOfRisingValues() throws Exception {
      new KeyedJob<>(READINGS, Reading::site)
          .run((reading, scope) -> scope.map().put("" + reading.celsius(), 1L));
    }

    @PipelineTest
    void latestOfEachDevice() throws Exception {
      new KeyedJob<>(READINGS, Reading::site)
          .run((reading, scope) -> scope.map().put(reading.sensorId(), 1L));
    }

    @PipelineTest
    void dailyTimerOnTheClock() throws Exception {
      new KeyedJob<>(steps(), Step::shop)
          .onTimer(scope -> scope.list().clear())
          .run((step, scope) -> {
            scope.list().add(1L);
            scope
                .timers()
                .registerProcessingTimeTimer(
                    (scope.timers().currentProcessingTime() / DAY + 2) * DAY);
          });
    }

    @PipelineTest
    void prunedByTheMachinesClock() throws Exception {
      byPage().run((view, scope) -> keepLast(scope, System.currentTimeMillis(), HOUR));
    }

    @PipelineTest
    void timestampsInAnUnknownNotation() throws Exception {
      new KeyedJob<>(List.of("a", "b", "c"), letter -> "all")
          .timedBy(letter -> letter.charAt(0) * HOUR)
          .run((letter, scope) -> keepLast(scope, scope.time(), DAY));
    }

    @PipelineTest
    void prunedByAnUnknownNotation() throws Exception {
      new KeyedJob<>(List.of("2026-061", "2026-062"), day -> "all")
          .run((day, scope) ->
              keepLast(
                  scope, LocalDate.parse(day, DateTimeFormatter.ISO_ORDINAL_DATE).toEpochDay(), 7));
    }

    @PipelineTest
    void megabyteRecords() throws Exception {
      byPage()
          .run((view, scope) -> {
            if (scope.count() <= 20) {
              scope.map().put("x".repeat(1 << 20) + scope.value().value(), 1L);
            }
          });
    }

    @PipelineTest
    void rejectsWhatItHasSeen() throws Exception {
      new KeyedJob<>(List.of("red", "green"), colour -> colour)
          .run((colour, scope) -> {
            if (scope.count() > 1) {
              throw new IllegalStateException("twice");
            }
          });
    }

    private static List<Step> steps() {
      return List.of(
          new Step("north", "A17", "open"),
          new Step("north", "B4", "open"),
          new Step("north", "A17", "close"),
          new Step("north", "B4", "close"));
    }

    private static void keepLast(KeyedJob.Scope scope, long now, long span) throws Exception {
      scope.list().add(now);
      if (scope.list().get().iterator().next() <= now - span) {
        scope.list().update(scope.listed().stream().filter(time -> time > now - span).toList());
      }
    }

    private static KeyedStream<View, String> views() {
      return StreamExecutionEnvironment.getExecutionEnvironment()
          .fromData(VIEWS)
          .assignTimestampsAndWatermarks(
              WatermarkStrategy.<View>forMonotonousTimestamps()
                  .withTimestampAssigner((view, any) -> view.millis()))
          .keyBy(View::page);
    }

    private static <W extends Window> void count(WindowedStream<View, String, W> windows)
        throws Exception {
      windows
          .apply(
              (String page, W window, Iterable<View> all, Collector<String> out) ->
                  out.collect(page),
              Types.STRING)
          .uid("windows")
          .executeAndCollect(1_000);
    }
  }
}
