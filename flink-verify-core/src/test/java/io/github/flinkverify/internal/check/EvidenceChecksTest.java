package io.github.flinkverify.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.internal.check.serialization.Serialization;
import io.github.flinkverify.internal.check.stalledwatermark.StalledWatermark;
import io.github.flinkverify.internal.check.unstablekey.UnstableKey;
import io.github.flinkverify.internal.code.JobCode;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Observations;
import java.util.List;
import org.junit.jupiter.api.Test;

class EvidenceChecksTest {

  private static final long NONE = Long.MIN_VALUE;

  @Test
  void aSilentInputIsAStallOnlyIfATimerWaitsForIt() {
    assertThat(stalls(new Evidence.Silence("sum", "input", 0, NONE, 30, 30, 29_000, 9_999)))
        .hasSize(1);
    assertThat(stalls(new Evidence.Silence("sum", "input", 0, NONE, 5, 5, 4_000, 9_999))).isEmpty();
  }

  @Test
  void aPartitionThatWasOnlyReadFirstIsNoStall() {
    assertThat(stalls(new Evidence.Silence("sum", "input", 200, 198_000, 200, 200, 199_000, 9_999)))
        .isEmpty();
    assertThat(stalls(new Evidence.Silence("sum", "input", 2, 1_000, 200, 198, 199_000, 9_999)))
        .hasSize(1);
  }

  @Test
  void aBrokenTypeIsOneErrorAndAWorkingFallbackIsAWarning() {
    Observation run =
        Observations.of(
            List.of(
                new Evidence.TypeUse("map", "Recent", null, Evidence.RoundTrip.GENERIC, ""),
                new Evidence.TypeUse(
                    "sum", "Recent", "recent", Evidence.RoundTrip.BROKEN, "It throws."),
                new Evidence.TypeUse("map", "Other", null, Evidence.RoundTrip.GENERIC, ""),
                new Evidence.TypeUse("map", "Cached", null, Evidence.RoundTrip.ALTERED, "")));

    assertThat(Serialization.in(run, new JobCode(getClass(), run)))
        .map(it -> it.severity() + " " + it.operator())
        .containsExactly("ERROR sum", "WARNING map");
  }

  @Test
  void anOperatorWithManyShiftingKeysIsOneFinding() {
    Observation run =
        Observations.of(
            List.of(
                new Evidence.ShiftingHash("sum", "a", "so"),
                new Evidence.ShiftingHash("sum", "b", "so")));

    assertThat(UnstableKey.in(run))
        .singleElement()
        .satisfies(it -> assertThat(it.message()).contains("key a differs"));
  }

  private static List<Finding> stalls(Evidence silence) {
    return StalledWatermark.in(Observations.of(List.of(silence)));
  }
}
