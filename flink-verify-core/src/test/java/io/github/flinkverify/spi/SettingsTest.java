package io.github.flinkverify.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.internal.runner.Checkers;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {

  @Test
  void theDefaultsRunInParallelWithSlotsToSpare() {
    Settings settings = Settings.of(Map.of());

    assertThat(settings.parallelism()).isEqualTo(2);
    assertThat(settings.slots()).isEqualTo(16);
    assertThat(settings.depth()).isEqualTo(Depth.STANDARD);
  }

  @Test
  void classesRunOneAtATimeUnlessANumberSaysOtherwise() {
    assertThat(Settings.of(Map.of()).concurrentClasses()).isOne();
    assertThat(Settings.of(Map.of("flink-verify.concurrentClasses", "4")).concurrentClasses())
        .isEqualTo(4);
    assertThatThrownBy(() -> Settings.of(Map.of("flink-verify.concurrentClasses", "auto")))
        .hasMessageContaining("concurrentClasses is \"auto\", but must be a whole number from 1");
  }

  @Test
  void aBadValueNamesItsSettingAndWhatIsAllowed() {
    assertThatThrownBy(() -> Settings.of(Map.of("flink-verify.slots", "0")))
        .hasMessage("flink-verify.slots is \"0\", but must be a whole number from 1 to 128.");
    assertThatThrownBy(() -> Settings.of(Map.of("flink-verify.depth", "deep")))
        .hasMessageEndingWith("one of quick, standard, thorough.");
    assertThatThrownBy(
            () -> Checkers.requireKnown(Settings.of(Map.of("flink-verify.check.late", "off"))))
        .hasMessageContaining("late-events, state-growth");
  }

  @Test
  void optionsKeepTheirOwnNamesAndStayOutOfItsText() {
    Settings settings =
        Settings.of(
            Map.of("flink-verify.flink.s3.secret-key", "hunter2", "flink-verify.spark.a", "b"));

    assertThat(settings.options("flink")).isEqualTo(Map.of("s3.secret-key", "hunter2"));
    assertThat(settings.toString()).doesNotContain("hunter2");
  }

  @Test
  void samplesAreCutBetweenCharactersOrWithheld() {
    assertThat(Settings.of(Map.of("flink-verify.sampleLength", "2")).sample("a😀bc"))
        .isEqualTo("a😀...");
    assertThat(Settings.of(Map.of("flink-verify.sampleLength", "0")).sample("secret"))
        .isEqualTo("a record");
  }
}
