package io.github.flinkverify.internal.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Observations;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.OperatorCode;
import io.github.flinkverify.spi.observation.StagedFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
  private boolean engineApplies = true;
  private String assertion = "wrong";
  private FinishedRun.Ending ending = FinishedRun.Ending.BY_THE_TEST;
  private Throwable concludedFailure;

  @Test
  void aPassingTestTakesEveryFailureInOneRunAndTheOtherBackendInAnother() {
    Verdict verdict = verify(SOUND, request -> false);

    assertThat(reruns).map(run -> run.condition().crashes().size()).containsExactly(0, 7);
    assertThat(outcomes(verdict))
        .contains("recovery PASSED", "state-backend PASSED", "upgrade NOT_RUN");
  }

  @Test
  void aFixtureIsPassedOverOnlyBesideAJobFromTheMainClasses() {
    String fixture = getClass().getName();
    List<Evidence> evidence =
        new ArrayList<>(
            List.of(
                new OperatorCode("sink", fixture, "Fixture.java:3"),
                new Evidence.NoUid("sink"),
                new Evidence.NoUid("sum"),
                new Evidence.TypeUse("sink", fixture, null, Evidence.RoundTrip.GENERIC, ""),
                new OperatorCode("library", Test.class.getName(), null)));
    Operator sum = Observations.operator("sum", null);

    assertThat(verify(Observations.of(evidence, sum), request -> false).findings())
        .map(it -> it.check() + " " + it.operator() + " " + it.location())
        .containsExactlyInAnyOrder(
            "upgrade sink Fixture.java:3", "upgrade sum null", "serialization sink Fixture.java:3");

    evidence.add(new OperatorCode("sum", Verifier.class.getName(), "Job.java:9"));
    assertThat(verify(Observations.of(evidence, sum), request -> false).findings())
        .map(it -> it.check() + " " + it.operator() + " " + it.location())
        .containsExactly("upgrade sum Job.java:9");
  }

  @Test
  void aConditionThatNeverTookEffectHasNotPassed() {
    engineApplies = false;

    assertThat(outcomes(verify(SOUND, request -> false)))
        .contains("recovery NOT_RUN", "state-backend NOT_RUN")
        .doesNotContain("recovery PASSED");
  }

  @Test
  void anOperatorThatNoEngineVouchesForKeepsACheckFromPassing() {
    Operator unknown =
        new Operator("0", "mine", null, 2, List.of(), 1, 1, 0, null, List.of(), List.of());

    assertThat(outcomes(verify(Observations.of(List.of(), unknown), request -> false)))
        .contains("late-events NOT_RUN")
        .doesNotContain("late-events PASSED");
  }

  @Test
  void ourOwnFailureIsNeitherAPassNorAFinding() {
    Observation broken =
        SOUND.plus(
            new Observation(
                List.of(),
                List.of(Omission.ownFailure(Omission.EVERY_CHECK, new IllegalStateException())),
                List.of()));

    Verdict verdict = verify(broken, request -> false);

    assertThat(verdict.errors()).isEmpty();
    assertThat(verdict.conditions()).map(Outcome::status).containsOnly(Outcome.Status.NOT_RUN);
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
        .satisfies(it ->
            assertThat(it.message()).contains("at a lower parallelism").doesNotContain("higher"));
    assertThat(outcomes(verdict)).contains("recovery FAILED", "state-backend PASSED");
  }

  @Test
  void aFindingKeepsTheRunThatShowedItWithItsWholeAssertion() {
    assertion = "expected: <" + "1, ".repeat(400) + "> but was: <" + "2, ".repeat(400) + ">";

    Verdict verdict =
        verify(
            SOUND,
            request ->
                request.condition().crashes().stream()
                    .anyMatch(crash -> crash.kind() == Condition.Crash.Kind.DEATH));

    Finding finding = verdict.errors().get(0);
    assertThat(finding.message()).contains("but was").doesNotContain(assertion);
    assertThat(finding.rerun().failure()).isEqualTo(assertion);
    assertThat(finding.rerun().jobs().get(0).evidence())
        .containsExactly(
            new StagedFailure(
                "", "a process death between a checkpoint and its notification", 100, 42, 37L));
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
  void aFailureThatDoesNotComeAgainIsNeitherPassedNorBlamed() {
    Verdict verdict = verify(SOUND, request -> reruns.size() == 2);

    assertThat(verdict.errors()).isEmpty();
    assertThat(outcomes(verdict)).contains("recovery NOT_RUN").doesNotContain("recovery PASSED");
  }

  @Test
  void aRerunThatRunsOutOfTimeIsNeitherPassedNorBlamed() {
    ending = FinishedRun.Ending.TIMED_OUT;

    Verdict verdict = verify(SOUND, request -> !request.condition().crashes().isEmpty());

    assertThat(verdict.errors()).isEmpty();
    assertThat(outcomes(verdict)).contains("recovery NOT_RUN").doesNotContain("recovery PASSED");
    assertThat(reruns)
        .filteredOn(run ->
            run.condition().crashes().stream()
                .anyMatch(crash -> crash.kind() == Condition.Crash.Kind.DEATH))
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"quick", "standard"})
  void aTestThatPassesOnlyAloneIsBlamedOnParallelism(String depth) {
    settings.put("depth", depth);

    assertThat(verify(SOUND, request -> request.parallelism() > 1).errors())
        .map(Finding::check)
        .containsExactly("parallelism");
  }

  @Test
  void aTestThatAlwaysFailsKeepsItsOwnFailure() {
    assertThat(verify(SOUND, request -> true).findings()).isEmpty();
    assertThat(concludedFailure).hasMessage("wrong");
  }

  @Test
  void aTestThatFailsOnlyWhileWatchedPassesUnchecked() {
    Verdict verdict =
        verify(SOUND, request -> !request.condition().has(Condition.Change.UNWATCHED));

    assertThat(concludedFailure).isNull();
    assertThat(verdict.conditions())
        .isNotEmpty()
        .map(Outcome::cause)
        .containsOnly(Omission.Cause.OWN_FAILURE);
  }

  @Test
  void aFailureThatLateEventsExplainIsNotRunAgain() {
    Verdict verdict = verify(LATE, request -> true);

    assertThat(verdict.errors()).map(Finding::check).containsExactly("late-events");
    assertThat(reruns).isEmpty();
    assertThat(outcomes(verdict)).contains("recovery NOT_RUN");
  }

  @Test
  void aRequiredCheckThatDidNotRunIsAnError() {
    settings.put("requiredChecks", "recovery, late-events");
    assertThat(verify(SOUND, request -> false).errors()).isEmpty();

    settings.put("depth", "quick");
    assertThat(verify(SOUND, request -> false).errors())
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .contains("quick depth leaves it out");

    settings.put("requiredChecks", "recover");
    assertThatThrownBy(() -> verify(SOUND, request -> false))
        .hasMessageContaining("\"recover\" in flink-verify.requiredChecks names no check");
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

    assertThat(verdict.errors()).map(Finding::check).containsExactly("upgrade");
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
            fails.test(request)
                ? new FinishedRun(
                    under(request.condition(), seen),
                    new AssertionError(assertion),
                    ending,
                    Duration.ZERO)
                : new FinishedRun(
                    under(request.condition(), seen),
                    null,
                    FinishedRun.Ending.BY_THE_TEST,
                    Duration.ZERO);
    Conclusion conclusion =
        Verifier.conclude(
            test,
            chosen,
            run.apply(test.firstRun(chosen)),
            (request, limit) -> {
              reruns.add(request);
              return run.apply(request);
            },
            finding -> false);
    concludedFailure = conclusion.failure();
    return conclusion.verdict();
  }

  /** What an engine would report of a run under a condition. */
  private Observation under(Condition condition, Observation seen) {
    Job job = seen.jobs().get(0);
    List<Evidence> evidence = new ArrayList<>(job.evidence());
    BiConsumer<String, String> applied =
        (check, what) -> evidence.add(new Evidence.Applied("", check, "", what));
    condition
        .crashes()
        .forEach(crash ->
            Stream.of("recovery", "resource-leak")
                .forEach(check -> applied.accept(check, crash.describe(1, 100))));
    condition.crashes().forEach(crash -> evidence.add(crash.staged(100, crash.records(100), 5)));
    Map.of(
            Condition.Change.OTHER_STATE_BACKEND,
            "state-backend",
            Condition.Change.UNWATCHED,
            Omission.EVERY_CHECK)
        .forEach((change, check) -> {
          if (condition.has(change)) {
            applied.accept(check, "as asked");
          }
        });
    return engineApplies
        ? new Observation(
            List.of(new Job(job.name(), job.inputRecords(), 0, job.operators(), evidence)),
            seen.omissions(),
            List.of())
        : seen;
  }

  private static List<String> outcomes(Verdict verdict) {
    return verdict.conditions().stream()
        .map(outcome -> outcome.check() + " " + outcome.status())
        .toList();
  }
}
