package io.github.flinkverify.internal.check.lateevents;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.DisorderRecorder;
import io.github.flinkverify.spi.observation.Observations;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LateEventsTest {

  @Test
  void itGivesTheCountTheWorstRecordAndTheBoundToAllow() {
    assertThat(message(21, new Disorder(4_544, 250L, null)))
        .isEqualTo(
            """
            21 of 9,600 events arrived after their window had closed, and were dropped.
            Worst: Order[1] at 5,000 ms, when the watermark stood at 11,999 ms.
            Fix: events ran up to 4,544 ms behind, and the job allows 250 ms. Raise that, or use a side output.\
            """);
  }

  @Test
  void itNamesAnOutlierInPlaceOfAdvisingAHugeBound() {
    Disorder disorder =
        new Disorder(
            4_000_000_000_000L, 250L, new Disorder.Outlier("Order[9]", 4_102_444_800_000L, 39_000));

    assertThat(message(30, disorder))
        .contains("Order[9] at 2100-01-01T00:00:00Z dragged the watermark")
        .doesNotContain("Raise");
  }

  @Test
  void itTellsAWatermarkThatRunsAheadFromOneThatIsOffByOne() {
    assertThat(message(1, new Disorder(0, -60_001L, null)))
        .contains("its window")
        .contains("60,000 ms (1m) ahead of the newest event");
    assertThat(message(1, new Disorder(0, -1L, null))).contains("Emit it 1 ms lower");
  }

  @Test
  void theBoundThatItAdvisesLosesNothingAsPrinted() {
    Pattern advice = Pattern.compile("up to ([\\d,]+) ms(?: \\((\\S+)\\))? behind");
    for (long seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      long scale = 1L << (4 + seed % 32);
      long[] times = random.longs(40, 0, scale).toArray();
      DisorderRecorder recorder = new DisorderRecorder();
      LongStream.of(times).forEach(time -> recorder.event(time, () -> "an order"));
      long delay = recorder.disorder().worstDelayMillis();

      Matcher printed = advice.matcher(message(1, new Disorder(delay, 0L, null)));

      assertThat(printed.find()).as("seed " + seed).isTrue();
      long bound = Long.parseLong(printed.group(1).replace(",", ""));
      long watermark = Long.MIN_VALUE;
      for (long time : times) {
        assertThat(time).as("seed " + seed).isGreaterThan(watermark);
        watermark = Math.max(watermark, time - bound - 1);
      }
      if (printed.group(2) != null) {
        assertThat(Duration.parse("PT" + printed.group(2))).hasMillis(bound);
      }
    }
  }

  @Test
  void nothingDroppedIsNoFinding() {
    assertThat(
            LateEvents.in(
                Observations.of(List.of(), Observations.dropping(0, new Disorder(900, 0L, null)))))
        .isEmpty();
  }

  private static String message(long count, Disorder disorder) {
    return LateEvents.in(Observations.of(List.of(), Observations.dropping(count, disorder)))
        .get(0)
        .message();
  }
}
