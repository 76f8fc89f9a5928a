package io.github.flinkverify.internal.accepted;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcceptedFindingsTest {

  @TempDir Path module;

  @Test
  void anAcceptedFindingCoversNoOtherTestCheckOrOperatorAndNoMoreLateEvents() {
    accept("A#a", late("sum", 3));

    AcceptedFindings accepted = load();
    assertThat(accepted.covers("A#a", late("sum", 3))).isTrue();
    assertThat(accepted.covers("A#a", late("sum", 2))).isTrue();
    assertThat(accepted.covers("A#a", late("sum", 4))).isFalse();
    assertThat(accepted.covers("A#a", late("join", 1))).isFalse();
    assertThat(accepted.covers("A#b", late("sum", 3))).isFalse();
    assertThat(accepted.covers("A#a", error(Check.STATE_GROWTH, "sum", 3))).isFalse();
  }

  @Test
  void aNameWithNoNumberCoversEachOperatorOfThatName() {
    accept("A#a", late("Window", 3));
    accept("A#b", late("Window #1", 3));

    assertThat(load().covers("A#a", late("Window #2", 3))).isTrue();
    assertThat(load().covers("A#b", late("Window #2", 3))).isFalse();
  }

  @Test
  void whatVariesBetweenRunsIsLeftOut() throws IOException {
    accept("A#a", error(Check.RECOVERY, "sum", 1), error(Check.STATE_GROWTH, "Join[12]", 400));

    assertThat(entries())
        .containsExactly("A#a | recovery | * | *", "A#a | state-growth | Join | *");
    assertThat(load().covers("A#a", error(Check.STATE_GROWTH, "Join[7]", 900))).isTrue();
  }

  @Test
  void acceptingAgainChangesOnlyThatTestAndKeepsCommentsAndLineEnds() throws IOException {
    Files.writeString(
        file(),
        "\uFEFFformat 1\r\nA#a | late-events | sum | 9\r\nA#a | recovery | * | *\r\n"
            + "# Until the feed is sorted.\r\n  C#c|late-events|sum|*\r\n");

    accept("A#a", late("sum", 2), late("sum", 5));
    accept("B#b", late("sum", 1));
    accept("C#c", late("sum", 7));

    assertThat(Files.readString(file()))
        .isEqualTo(
            "format 1\r\nA#a | late-events | sum | 5\r\nA#a | recovery | * | *\r\n"
                + "B#b | late-events | sum | 1\r\n"
                + "# Until the feed is sorted.\r\n  C#c|late-events|sum|*\r\n");
  }

  @Test
  void aFixedFindingIsPointedOutAndGoesOnlyWhenAccepting() throws IOException {
    accept("A#a", late("sum", 3));

    assertThat(load().settle("A#a", verdict(), List.of()))
        .singleElement()
        .asString()
        .contains("no longer found");
    assertThat(entries()).hasSize(1);
    accept("A#a");
    assertThat(entries()).isEmpty();
  }

  @Test
  void anyNameSurvivesTheFileAndStaysApartFromOthers() {
    Random random = new Random(1);
    String letters = "|%*# \t\n\r\u2028\u3000é-a";
    for (int i = 0; i < 200; i++) {
      StringBuilder name = new StringBuilder();
      random
          .ints(1 + random.nextInt(4), 0, letters.length())
          .forEach(at -> name.append(letters.charAt(at)));
      String test = "A#a" + i + name;
      accept(test, late(name.toString(), 1));

      AcceptedFindings accepted = load();
      assertThat(accepted.covers(test, late(name.toString(), 1))).as(test).isTrue();
      assertThat(accepted.covers(test, late(name + "x", 1))).as(test).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "format 2; line 1: it has format 2, and this release reads format 1",
        "A#a | recovery | * | *; line 1: \"format 1\" must come before",
        "format 1/<<<<<<< HEAD; line 2: it must read",
        "format 1//A#a | late | sum | 1; line 3: \"late\" is none of the checks",
        "format 1/A#a | late-events | sum | -1; line 2: the count \"-1\""
      })
  void aBrokenFileIsRefusedByLineAndLeftAsItIs(String lines, String message) throws IOException {
    Files.writeString(file(), lines.replace('/', '\n'));

    assertThatThrownBy(() -> accept("A#a"))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining(message);
    assertThat(file()).hasContent(lines.replace('/', '\n'));
  }

  @Test
  void anotherEncodingIsRefused() throws IOException {
    Files.writeString(file(), "format 1\n", UTF_16);

    assertThatThrownBy(this::load).hasMessageContaining("UTF-8");
  }

  @Test
  void wrongSettingsAreRefused() {
    assertThatThrownBy(() -> load("acept", "true")).hasMessageContaining("is not a setting");
    assertThatThrownBy(() -> load("accept", "yes")).hasMessageContaining("true or false");
    assertThatThrownBy(() -> load("accepted", "gone.txt")).hasMessageContaining("does not exist");
  }

  private void accept(String test, Finding... findings) {
    load("accept", "true").settle(test, verdict(), List.of(findings));
  }

  private AcceptedFindings load() {
    return load("accept", "false");
  }

  private AcceptedFindings load(String name, String value) {
    Properties settings = new Properties();
    settings.setProperty("basedir", module.toString());
    settings.setProperty("flink-verify.adopt." + name, value);
    return AcceptedFindings.load(settings);
  }

  private Path file() {
    return module.resolve("flink-verify-accepted.txt");
  }

  private List<String> entries() throws IOException {
    return Files.readAllLines(file()).stream().filter(line -> line.startsWith("A#")).toList();
  }

  /** The verdict of a run that checked for late events and growth, but tried no recovery. */
  private static Verdict verdict() {
    List<Outcome> outcomes =
        Stream.of(Check.LATE_EVENTS, Check.STATE_GROWTH)
            .map(check -> Outcome.passed(check.id(), "all"))
            .toList();
    return new Verdict(List.of(), List.of(), outcomes, List.of(), List.of(), Map.of());
  }

  private static Finding late(String operator, long count) {
    return error(Check.LATE_EVENTS, operator, count);
  }

  private static Finding error(Check check, String operator, long count) {
    return new Finding(check, Severity.ERROR, operator, count, "");
  }
}
