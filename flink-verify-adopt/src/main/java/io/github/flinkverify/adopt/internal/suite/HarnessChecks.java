package io.github.flinkverify.adopt.internal.suite;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.Check;
import io.github.flinkverify.adopt.internal.harness.HarnessLog;
import io.github.flinkverify.adopt.internal.harness.HarnessScript;
import io.github.flinkverify.internal.check.lateevents.LateEvents;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.runner.Checkers;
import io.github.flinkverify.internal.runner.TestRuns;
import io.github.flinkverify.internal.runner.Verifier;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.TestCase;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the checks that apply to one operator, for a test that has passed on Flink's harnesses.
 * They are made on copies, so the test itself runs once.
 */
record HarnessChecks(TestCase test, Settings settings, String uniqueId, List<HarnessLog> logs) {
  // A harness shows neither the job's serializers nor which changes of output its test would
  // accept.
  private static final Map<Check, Settings.Level> MOST =
      Map.of(
          Check.STATE_GROWTH, Settings.Level.ERROR,
          Check.LATE_EVENTS, Settings.Level.ERROR,
          Check.UNSTABLE_KEY, Settings.Level.ERROR,
          Check.BAD_RECORD, Settings.Level.ERROR,
          Check.TIME_ZONE, Settings.Level.WARNING,
          Check.SERIALIZATION, Settings.Level.WARNING,
          Check.RECOVERY, Settings.Level.WARNING,
          Check.STATE_BACKEND, Settings.Level.WARNING);
  private static final List<Check> RERUNS = List.of(Check.RECOVERY, Check.STATE_BACKEND);
  private static final Set<String> IDS = MOST.keySet().stream().map(Check::id).collect(toSet());

  Verdict verdict(Predicate<Finding> accepted) {
    List<Verdict> each = logs.stream().map(log -> verdict(log, accepted)).toList();
    Map<String, String> repeatWith = new LinkedHashMap<>();
    each.forEach(it -> repeatWith.putAll(it.repeatWith()));
    return new Verdict(
        all(each, Verdict::findings).stream().sorted(comparing(Finding::severity)).toList(),
        all(each, Verdict::allowed),
        Checkers.all().stream()
            .flatMap(checker -> outcomes(checker.id(), all(each, Verdict::conditions)))
            .toList(),
        List.of(),
        all(each, Verdict::jobs),
        repeatWith);
  }

  private Verdict verdict(HarnessLog log, Predicate<Finding> accepted) {
    Optional<String> obstacle = log.obstacle();
    if (obstacle.isPresent()) {
      return unchecked(log, obstacle.get());
    }
    try (TestRuns runs =
        new TestRuns(
            new HarnessScript(uniqueId, log), stuck -> Verdicts.publishStuck(uniqueId, stuck))) {
      FinishedRun observed =
          runs.run(test.firstRun(SomeChecks.of(settings, MOST)), test.timeout(settings));
      if (!observed.passed()) {
        return unchecked(log, "a copy did not do what it had in the test: " + observed.summary());
      }
      Map<Check, String> doubts = doubts(log, observed.observation());
      Map<Check, Settings.Level> most = new HashMap<>(MOST);
      most.keySet().removeAll(doubts.keySet());
      BiFunction<RunRequest, Duration, FinishedRun> rerun =
          (request, limit) -> {
            FinishedRun run = runs.run(request, limit);
            if (!run.passed()
                && request.condition().equals(Condition.PLAIN.with(Condition.Change.EXPLAINING))) {
              RERUNS.forEach(check -> doubts.put(check, "its output differs from run to run"));
            }
            return run;
          };
      Verdict verdict =
          Verifier.conclude(
                  test, SomeChecks.of(settings, most), withoutOurTypes(observed), rerun, accepted)
              .verdict();
      List<Outcome> outcomes = new ArrayList<>(verdict.conditions());
      doubts.forEach((check, reason) -> {
        outcomes.removeIf(outcome -> outcome.check().equals(check.id()));
        outcomes.add(
            Outcome.notRun(check.id(), Omission.inconclusive(check, reason).of(part(log))));
      });
      return new Verdict(
          verdict.findings().stream().map(HarnessChecks::reworded).toList(),
          verdict.allowed(),
          outcomes,
          List.of(),
          verdict.jobs(),
          verdict.repeatWith());
    }
  }

  /** The checks that the way in which the test feeds its operator would mislead. */
  private static Map<Check, String> doubts(HarnessLog log, Observation observed) {
    Map<Check, String> doubts = new EnumMap<>(Check.class);
    if (!LateEvents.in(observed).isEmpty()) {
      doubts.put(Check.LATE_EVENTS, "the test sends late records on purpose");
    }
    if (log.hasUnusedInput()) {
      doubts.put(
          Check.STATE_GROWTH,
          "the test feeds only one of its inputs, and the other may release its state");
    }
    if (log.hasTimersFarAhead()) {
      Stream.of(Check.STATE_GROWTH, Check.LATE_EVENTS)
          .forEach(check ->
              doubts.put(check, "the test's records lack the timestamps that its timers go by"));
    }
    return doubts;
  }

  // The types of the copy's input and output are our guess. Those of its state are the operator's.
  private static FinishedRun withoutOurTypes(FinishedRun run) {
    Observation seen = run.observation();
    List<Job> jobs =
        seen.jobs().stream()
            .map(job ->
                new Job(
                    job.name(),
                    job.inputRecords(),
                    job.inputDigest(),
                    job.operators(),
                    job.evidence().stream()
                        .filter(it -> !(it instanceof Evidence.TypeUse use && use.state() == null))
                        .toList()))
            .toList();
    return new FinishedRun(
        new Observation(jobs, seen.omissions(), seen.notices(), seen.sinks()),
        null,
        run.ending(),
        run.took());
  }

  private static Finding reworded(Finding finding) {
    return RERUNS.stream().map(Check::id).anyMatch(finding.check()::equals)
        ? finding.and(
            "The test here is a copy of the operator, given the harness's input and expected to emit the same records.")
        : finding;
  }

  private Verdict unchecked(HarnessLog log, String reason) {
    List<Outcome> outcomes =
        MOST.keySet().stream()
            .map(check ->
                Outcome.notRun(check.id(), Omission.unsupported(check, reason).of(part(log))))
            .toList();
    return Verdict.of(outcomes);
  }

  private @Nullable String part(HarnessLog log) {
    return logs.size() == 1 ? null : "for \"" + log.name() + "\"";
  }

  /** The parts of a check that were left out, and the worst that came of it on any harness. */
  private static Stream<Outcome> outcomes(String check, List<Outcome> all) {
    if (!IDS.contains(check)) {
      return Stream.of(
          Outcome.notRun(
              check,
              new Omission(
                  check,
                  null,
                  Omission.Cause.INAPPLICABLE,
                  "the test runs one operator on a harness")));
    }
    List<Outcome.Status> order =
        List.of(Outcome.Status.FAILED, Outcome.Status.PASSED, Outcome.Status.NOT_RUN);
    List<Outcome> own = all.stream().filter(it -> it.check().equals(check)).toList();
    return Stream.concat(
        own.stream().filter(it -> it.part() != null),
        own.stream()
            .filter(it -> it.part() == null)
            .min(comparingInt(it -> order.indexOf(it.status())))
            .stream());
  }

  private static <T> List<T> all(List<Verdict> each, Function<Verdict, List<T>> part) {
    return each.stream().flatMap(it -> part.apply(it).stream()).distinct().toList();
  }
}
