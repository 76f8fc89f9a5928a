package io.github.flinkverify.internal.check.ordering;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.blame.Blame;
import io.github.flinkverify.internal.check.recovery.RecoveryFinding;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionOutcome;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Lead;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Tries the leads from a copy of the job, and at {@code thorough} depth then a seeded search. The
 * budget decides only where its sequence is cut.
 */
final class Search {
  private static final int MOST_RUNS = 200;
  private static final int MOST_DEPARTURES = 48;

  private final ObservedTest test;
  private final Random random;
  private final long input;
  private int reordered;

  Search(ObservedTest test) {
    this.test = test;
    this.random = new Random(new SplittableRandom(test.settings().seed()).nextLong());
    this.input = Math.max(1, test.observation().longestInput());
  }

  Result run() {

    String schedule = test.settings().schedule();
    if (schedule != null) {
      return attempt(Schedule.parse(schedule, input))
          .orElseGet(() -> survived("the schedule changes no order"));
    }
    for (Lead lead : test.observation().evidence(Lead.class)) {
      Optional<Result> end =
          lead.check().equals(Check.ORDERING.id()) ? attempt(lead.condition()) : Optional.empty();
      if (end.isPresent()) {
        return end.get();
      }
    }
    return test.settings().depth() == Depth.THOROUGH ? search() : onCopy();
  }

  private Result onCopy() {
    Result result =
        Result.ofTried(
            Check.ORDERING.id(),
            test.observation(),
            List.of(),
            "its input is long, or can come in no other order that its operators could notice");
    return result.coverage() == null || reordered == 0
        ? result
        : Result.passed(result.coverage() + ", and " + Words.number(reordered) + " on the cluster");
  }

  private Result search() {
    long seed = test.settings().seed();
    test.repeatWith("seed", Long.toString(seed));
    long deadline = System.nanoTime() + test.settings().budget().toNanos();
    Set<String> tried = new HashSet<>();
    for (int i = 0; i < MOST_RUNS && (i < 3 || System.nanoTime() < deadline); i++) {
      Optional<Result> end =
          (i % 3 == 2 ? crash() : Optional.of(reordering()))
              .filter(next -> tried.add(Schedule.format(next, input)))
              .flatMap(this::attempt);
      if (end.isPresent()) {
        return end.get();
      }
    }
    test.note("Explored " + Words.count(tried.size(), "schedule") + " from seed " + seed + ".");
    return survived("its watermarks allow no other order of arrival");
  }

  private Result survived(String whyNone) {
    return reordered == 0
        ? Result.notRun(Omission.inapplicable(Check.ORDERING, whyNone))
        : Result.passed(Words.count(reordered, "other order") + " of arrival");
  }

  private Optional<Condition> crash() {
    Condition.Rescale rescale = anyOf(Condition.Rescale.values());
    Condition.Crash crash = Schedule.crash((1.0 + random.nextLong(input)) / input, rescale);
    boolean possible =
        test.settings().level(Check.RECOVERY) != Settings.Level.OFF
            && test.observation().omissions(Check.RECOVERY.id()).stream()
                .noneMatch(it -> it.covers(crash.part()));
    return possible ? Optional.of(Condition.PLAIN.withCrashes(List.of(crash))) : Optional.empty();
  }

  private Condition reordering() {
    NavigableMap<Long, Condition.Departure> departures = new TreeMap<>();
    int count = 1 + random.nextInt((int) Math.min(input, MOST_DEPARTURES));
    for (int i = 0; i < count; i++) {
      Condition.Departure.Kind kind =
          anyOf(
              new Condition.Departure.Kind[] {
                Condition.Departure.Kind.EVENT, Condition.Departure.Kind.INPUT
              });
      long position = random.nextLong(input);
      int reach = (int) Math.min(input, random.nextBoolean() ? 4 : 256);
      departures.put(position, new Condition.Departure(kind, position, 1 + random.nextInt(reach)));
    }
    return Condition.PLAIN.withDepartures(List.copyOf(departures.values()));
  }

  /** Tries one schedule, and gives the result if that ends the search. */
  private Optional<Result> attempt(Condition condition) {
    Check check = condition.departures().isEmpty() ? Check.RECOVERY : Check.ORDERING;
    ConditionOutcome outcome = test.tryUnder(check.id(), condition);
    if (outcome instanceof ConditionOutcome.Held held) {
      reordered += held.run().observation().evidence(Evidence.Departed.class).isEmpty() ? 0 : 1;
      return Optional.empty();
    }
    if (outcome instanceof ConditionOutcome.Unproven unproven) {
      return check == Check.ORDERING
          ? Optional.of(Result.notRun(unproven.omission()))
          : Optional.empty();
    }
    Condition least =
        check == Check.RECOVERY
            ? condition
            : condition.withDepartures(
                Shrinker.shrink(
                    condition.departures(),
                    fewer -> !test.run(condition.withDepartures(fewer)).passed()));
    if (!least.equals(condition)
        && test.tryUnder(check.id(), least) instanceof ConditionOutcome.Broke smaller) {
      return Optional.of(failed(least, smaller));
    }
    return Optional.of(failed(condition, (ConditionOutcome.Broke) outcome));
  }

  private Result failed(Condition condition, ConditionOutcome.Broke broke) {
    String schedule = Schedule.format(condition, input);
    test.repeatWith("schedule", schedule);
    String contrast =
        broke.failing().observation().evidence(Evidence.Departed.class).stream()
            .map(departed -> "\n  " + departed.description())
            .collect(
                joining(
                    "",
                    "The test passes as it is, and fails under an order of arrival that its watermarks allow:",
                    ""));
    Finding finding =
        condition.departures().isEmpty()
            ? RecoveryFinding.of(test, condition.crashes(), broke)
            : Blame.of(Check.ORDERING, contrast, test, broke, Ordering.FIX);
    String selector =
        test.declaration().testClass().getName() + "#" + test.declaration().methodName();
    return Result.failed(
        List.of(
            finding.and(
                "Repeat: mvn flink-verify:test '-Dflink-verify.test="
                    + selector
                    + "' -Dflink-verify.depth=thorough -Dflink-verify.schedule="
                    + schedule)));
  }

  private <T> T anyOf(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
