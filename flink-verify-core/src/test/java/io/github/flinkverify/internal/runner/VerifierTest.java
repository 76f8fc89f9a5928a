package io.github.flinkverify.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Observations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** The rules of blame, with a rule for each test that says which of its runs fail. */
class VerifierTest {

  private static final Observation SOUND =
      Observations.of(List.of(), Observations.operator("sum", null));
  private static final Observation LATE =
      Observations.of(List.of(), Observations.dropping(3, Disorder.UNKNOWN));

  @TempDir Path baselines;
  private final List<RunRequest> reruns = new ArrayList<>();
  private final Map<String, String> settings = new HashMap<>();
  private List<Allow> allowances = List.of();

  @Test
  void aPassingTestTakesEveryConditionInOneExtraRun() {
    Verdict verdict = verify(SOUND, request -> false);

    assertThat(reruns)
        .singleElement()
        .satisfies(run -> assertThat(run.condition().crashes()).hasSize(3));
    assertThat(outcomes(verdict))
        .contains("recovery PASSED", "state-backend PASSED", "upgrade NOT_RUN");
  }

  @Test
  void onlyTheConditionThatBreaksTheTestIsBlamed() {
    Verdict verdict =
        verify(
            SOUND,
            request ->
                request.condition().crashes().stream()
                    .anyMatch(crash -> crash.rescale() == Condition.Rescale.LOWER));

    assertThat(verdict.errors())
        .singleElement()
        .satisfies(it -> assertThat(it.message()).contains("at a lower parallelism"));
    assertThat(outcomes(verdict)).contains("recovery FAILED", "state-backend PASSED");
  }

  @Test
  void aTestThatCannotRunTwiceIsNeitherPassedNorBlamed() {
    Verdict verdict = verify(SOUND, request -> request.observed() != null);

    assertThat(verdict.errors()).isEmpty();
    assertThat(outcomes(verdict))
        .contains("recovery NOT_RUN", "state-backend NOT_RUN")
        .doesNotContain("recovery PASSED");
  }

  @Test
  void aFailureThatDoesNotComeAgainIsNotBlamed() {
    Verdict verdict = verify(SOUND, request -> reruns.size() == 1);

    assertThat(verdict.errors()).isEmpty();
  }

  @Test
  void aTestThatPassesOnlyAloneIsBlamedOnParallelism() {
    settings.put("check.object-reuse", "off");

    assertThat(verify(SOUND, request -> request.parallelism() > 1).errors())
        .map(Finding::check)
        .containsExactly(Check.PARALLELISM.id());
  }

  @Test
  void aFailureThatLateEventsExplainIsNotRunAgain() {
    Verdict verdict = verify(LATE, request -> true);

    assertThat(verdict.errors()).map(Finding::check).containsExactly(Check.LATE_EVENTS.id());
    assertThat(reruns).isEmpty();
    assertThat(outcomes(verdict)).contains("recovery NOT_RUN");
  }

  @Test
  @Allow(check = Check.LATE_EVENTS, operator = "sum", upTo = 3, reason = "on purpose")
  void anAllowanceHoldsUpToItsCountAndIsReportedWhenUnused(TestInfo self) {
    allowances = List.of(self.getTestMethod().orElseThrow().getAnnotation(Allow.class));
    Observation more = Observations.of(List.of(), Observations.dropping(4, Disorder.UNKNOWN));

    assertThat(verify(LATE, request -> false))
        .satisfies(
            it -> assertThat(it.findings()).isEmpty(), it -> assertThat(it.allowed()).hasSize(1));
    assertThat(verify(more, request -> false).errors())
        .singleElement()
        .satisfies(it -> assertThat(it.message()).contains("allows only 3"));
    assertThat(verify(SOUND, request -> false).findings())
        .singleElement()
        .satisfies(it -> assertThat(it.message()).contains("no longer needed"));
  }

  @Test
  void aCheckCanBeLoweredToAWarningOrTurnedOff() {
    settings.put("check.late-events", "warning");
    assertThat(verify(LATE, request -> false).findings())
        .map(Finding::severity)
        .containsExactly(Severity.WARNING);

    settings.put("check.late-events", "off");
    assertThat(outcomes(verify(LATE, request -> false)))
        .contains("late-events NOT_RUN")
        .doesNotContain("late-events PASSED");
  }

  @Test
  void aStoreThatFailsKeepsTheOlderBaseline() throws IOException {
    settings.put("storeBaselines", "true");
    verify(SOUND, request -> false);
    Path folder = baselines.resolve(getClass().getName());
    Files.writeString(folder.resolve("test/mark"), "older");

    Verdict verdict = verify(SOUND, request -> request.condition().baseline() != null);

    assertThat(verdict.errors()).map(Finding::check).containsExactly(Check.UPGRADE.id());
    assertThat(folder.resolve("test/mark")).hasContent("older");
    assertThat(folder.toFile().list()).containsExactly("test");
  }

  @Test
  void aBaselineOfAnUnknownFormatFailsWithItsVersion() throws IOException {
    Path folder = Files.createDirectories(baselines.resolve(getClass().getName()).resolve("test"));
    Files.writeString(folder.resolve("baseline.properties"), "format=7\r\ninput=100-0\r\n");

    assertThat(verify(SOUND, request -> false).errors())
        .singleElement()
        .satisfies(it -> assertThat(it.message()).contains("it has format 7"));
  }

  private Verdict verify(Observation seen, Predicate<RunRequest> fails) {
    Map<String, String> parameters =
        new HashMap<>(Map.of(Settings.PREFIX + "baselines", baselines.toString()));
    settings.forEach((name, value) -> parameters.put(Settings.PREFIX + name, value));
    Settings chosen = Settings.of(parameters);
    TestCase test = new TestCase(getClass(), "test", "", 0, 0, false, allowances, Set.of());
    Function<RunRequest, FinishedRun> run =
        request ->
            new FinishedRun(
                seen,
                fails.test(request) ? new AssertionError("wrong") : null,
                FinishedRun.Ending.BY_THE_TEST,
                Duration.ZERO);
    return Verifier.conclude(
            test,
            chosen,
            run.apply(test.firstRun(chosen)),
            (request, limit) -> {
              reruns.add(request);
              return run.apply(request);
            },
            finding -> false)
        .verdict();
  }

  private static List<String> outcomes(Verdict verdict) {
    return verdict.conditions().stream()
        .map(outcome -> outcome.check() + " " + outcome.status())
        .toList();
  }
}
