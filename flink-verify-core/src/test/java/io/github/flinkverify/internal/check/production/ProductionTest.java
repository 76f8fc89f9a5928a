package io.github.flinkverify.internal.check.production;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProductionTest {
  @TempDir Path folder;

  @Test
  void factsAreReadInTheUnitsThatPeopleWrite() {
    assertThat(
            facts(
                Map.of(
                    "rate",
                    "5,000 events/s",
                    "worstDelay",
                    "1.5 min",
                    "keys",
                    "2_000_000",
                    "stateBudget",
                    "4GB")))
        .isEqualTo(new Facts(5_000.0, 90_000L, 2_000_000L, 4_000_000_000L, null));
    assertThat(
            facts(
                Map.of("rate", "120/min", "worstDelay", "0s", "stateBudget", "1 MiB", "keys", " ")))
        .isEqualTo(new Facts(2.0, 0L, null, 1L << 20, null));
  }

  @Test
  void aBadValueNamesItsSettingAndGivesAnExample() {
    Map.of(
            "rate",
            "0",
            "worstDelay",
            "30",
            "keys",
            "1.5",
            "stateBudget",
            "4",
            "source.orders.rate",
            "-1/s",
            "source.a.b.keys",
            "many",
            "source.c.rate",
            "1,5/s",
            "source.d.worstDelay",
            "99999999999999999 d")
        .forEach((name, value) ->
            assertThatThrownBy(() -> facts(Map.of(name, value)))
                .isInstanceOf(SetupException.class)
                .hasMessageStartingWith(
                    "flink-verify.production." + name + " is \"" + value + "\", but must be a "));
  }

  @Test
  void aMisspeltFactIsRefused() {
    for (String name : List.of("rat", "orders.rate", "source.rate", "source.orders.delay")) {
      assertThatThrownBy(() -> facts(Map.of(name, "1")))
          .hasMessageContaining("production." + name + " is not a fact");
    }
  }

  @Test
  void aBudgetThatCouldNeverBePassedIsRefused() {
    assertThatThrownBy(() -> facts(Map.of("stateBudget", "1 GB")))
        .hasMessageContaining("needs flink-verify.production.rate");
  }

  @Test
  void aRecordingSuppliesWhatIsNotStated() throws IOException {
    String file = recording("a,10:00:00", "b,10:00:04", "a,10:00:01", "b,10:00:03", "a,10:00:08");

    Facts facts = facts(Map.of("recording", file, "timeColumn", "time", "keyColumn", "key"));

    assertThat(facts)
        .extracting(Facts::rate, Facts::worstDelayMillis, Facts::keys)
        .containsExactly(0.5, 3_000L, 2L);
    assertThat(facts(Map.of("recording", file, "timeColumn", "time", "rate", "7")).rate())
        .isEqualTo(7);
  }

  @Test
  void keysThatKeepComingInARecordingHaveNoNumber() throws IOException {
    String file = recording("a,10:00:00", "b,10:00:01", "c,10:00:02", "d,10:00:03");

    assertThat(facts(Map.of("recording", file, "timeColumn", "time", "keyColumn", "key")).keys())
        .isNull();
  }

  @Test
  void aRecordingThatCannotBeUsedSaysWhy() throws IOException {
    String file = recording("a,10:00:00", "b,noon");

    assertThatThrownBy(() -> facts(Map.of("recording", file))).hasMessageContaining("timeColumn");
    assertThatThrownBy(() -> facts(Map.of("recording", file, "timeColumn", "time")))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("line 3");
    assertThatThrownBy(() -> facts(Map.of("recording", "missing.csv", "timeColumn", "time")))
        .hasMessageContaining("There is no file at");
    String empty = recording();
    assertThatThrownBy(() -> facts(Map.of("recording", empty, "timeColumn", "time")))
        .hasMessageContaining("two different times");
  }

  private String recording(String... rows) throws IOException {
    String text =
        Stream.of(rows)
            .map(row -> row.replace(",", ",2026-03-01T") + "\n")
            .collect(joining("", "key,time\n", ""));
    return Files.writeString(Files.createTempFile(folder, "orders", ".csv"), text).toString();
  }

  private static Facts facts(Map<String, String> facts) {
    Map<String, String> settings = new HashMap<>();
    facts.forEach((name, value) -> settings.put("flink-verify.production." + name, value));
    return Production.of(Settings.of(settings)).project();
  }
}
