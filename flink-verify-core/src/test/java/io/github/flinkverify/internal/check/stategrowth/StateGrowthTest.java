package io.github.flinkverify.internal.check.stategrowth;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Observations;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.observation.StateHistory.Retention;
import io.github.flinkverify.spi.observation.StateHistory.Size;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StateGrowthTest {

  private static final LongFunction<Size> KEY_PER_EVENT =
      events -> new Size(events, events, events * 12);
  private static final LongFunction<Size> GROWING_LISTS = events -> new Size(4, 4, 40 + events * 8);

  @Test
  void aNewKeyForMostEventsIsAnErrorFromTwoHundredEvents() {
    assertThat(severities(200, KEY_PER_EVENT)).containsExactly(Severity.ERROR);
    assertThat(severities(199, KEY_PER_EVENT)).containsExactly(Severity.WARNING);
  }

  @Test
  void growthUnderTheSameKeysIsAnErrorAndGivesItsRate() {
    assertThat(
            findings(400, GROWING_LISTS, GROWING_LISTS.apply(400), Retention.UNLIMITED, Set.of()))
        .singleElement()
        .satisfies(it ->
            assertThat(it.message())
                .contains("\"seen\" grows by 8.0 bytes per event, under the same keys")
                .endsWith("Fix: clear it."));
  }

  @Test
  void aSteadyFlowOfFewerKeysIsAWarning() {
    assertThat(severities(1_000, events -> KEY_PER_EVENT.apply(events / 5)))
        .containsExactly(Severity.WARNING);
  }

  @Test
  void stateThatLevelsOffInTheFirstHalfIsNeverAFinding() {
    for (long seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      long events = 200 + random.nextInt(5_000);
      long level = 1 + random.nextLong(events / 2 - 1);
      LongFunction<Size> shape = random.nextBoolean() ? KEY_PER_EVENT : GROWING_LISTS;

      assertThat(severities(events, at -> shape.apply(Math.min(at, level))))
          .as("seed " + seed)
          .isEmpty();
    }
  }

  @Test
  void aNewKeyForMostEventsIsAnErrorWhereverTheDuplicatesLie() {
    assertThat(severities(400, events -> KEY_PER_EVENT.apply(Math.min(events, 280))))
        .containsExactly(Severity.ERROR);
  }

  @Test
  void aBufferThatIsFlushedNowAndThenIsNoFinding() {
    assertThat(severities(400, events -> GROWING_LISTS.apply(events % 150))).isEmpty();
  }

  @Test
  void stateThatIsReleasedOrExpiresIsNoFinding() {
    assertThat(findings(400, KEY_PER_EVENT, Size.ZERO, Retention.UNLIMITED, Set.of())).isEmpty();
    assertThat(findings(400, GROWING_LISTS, new Size(4, 4, 72), Retention.UNLIMITED, Set.of()))
        .isEmpty();
    assertThat(findings(400, KEY_PER_EVENT, KEY_PER_EVENT.apply(400), Retention.EXPIRES, Set.of()))
        .isEmpty();
  }

  @Test
  void boundedKeysExcuseNewKeysButNotGrowthUnderThem() {
    assertThat(
            findings(
                400, KEY_PER_EVENT, KEY_PER_EVENT.apply(400), Retention.UNLIMITED, Set.of("dedup")))
        .isEmpty();
    assertThat(
            findings(
                400, GROWING_LISTS, GROWING_LISTS.apply(400), Retention.UNLIMITED, Set.of("dedup")))
        .hasSize(1);
  }

  private static List<Severity> severities(long events, LongFunction<Size> size) {
    return findings(events, size, size.apply(events), Retention.UNLIMITED, Set.of()).stream()
        .map(Finding::severity)
        .toList();
  }

  private static List<Finding> findings(
      long events,
      LongFunction<Size> size,
      Size unreleased,
      Retention retention,
      Set<String> bounded) {
    List<StateHistory.Sample> curve =
        LongStream.rangeClosed(0, 40)
            .map(step -> events * step / 40)
            .mapToObj(at -> new StateHistory.Sample(at, size.apply(at)))
            .toList();
    StateHistory state =
        new StateHistory(
            "seen", StateHistory.Kind.KEYED, retention, List.of(curve), unreleased, "clear it");
    return StateGrowth.in(
        Observations.of(List.of(), Observations.operator("dedup", null, state)), bounded);
  }
}
