package io.github.flinkverify.internal.check.lateevents;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Observations;
import java.util.List;
import org.junit.jupiter.api.Test;

class LateEventsTest {

  @Test
  void itGivesTheCountTheWorstRecordAndTheBoundToAllow() {
    assertThat(message(21, new Disorder(4_544, 250L, null)))
        .isEqualTo(
            """
            21 of 9,600 events arrived after their window had closed, and were dropped.
            Worst: Order[1] at 5,000 ms, when the watermark stood at 11,999 ms.
            Fix: events ran up to 4,544 ms behind, and the job allows 250 ms. Raise that, or use a side output.""");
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
