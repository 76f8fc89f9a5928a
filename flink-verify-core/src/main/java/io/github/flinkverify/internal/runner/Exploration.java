package io.github.flinkverify.internal.runner;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Condition;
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
 * The seeded search of {@code thorough} depth. The budget decides only where its sequence is cut.
 */
final class Exploration {

  private static final int MOST_RUNS = 200;
  private static final int MOST_DEPARTURES = 48;

  private final Reruns reruns;
  private final VerdictBuilder verdict;
  private final Random random;
  private final long input;

  Exploration(Reruns reruns, VerdictBuilder verdict) {
    this.reruns = reruns;
    this.verdict = verdict;
    this.random = new Random(new SplittableRandom(reruns.settings().seed()).nextLong());
    this.input = Math.max(1, reruns.input());
  }

  void run() {
    verdict.repeatWith("seed", Long.toString(reruns.settings().seed()));
    String schedule = reruns.settings().schedule();
    if (schedule != null) {
      survives(Schedule.parse(schedule, input));
      verdict.skip("the schedule changes no order", Check.ORDERING);
      return;
    }
    long deadline = System.nanoTime() + reruns.settings().budget().toNanos();
    Set<String> tried = new HashSet<>();
    for (int i = 0; i < MOST_RUNS && (i < 3 || System.nanoTime() < deadline); i++) {
      Optional<Condition> next = i % 3 == 2 ? crash() : reordering();
      if (next.isPresent()
          && tried.add(Schedule.format(next.get(), input))
          && !survives(next.get())) {
        return;
      }
    }
    verdict.skip("its watermarks allow no other order of arrival", Check.ORDERING);
    verdict.note(
        "Explored "
            + Words.count(tried.size(), "schedule")
            + " from seed "
            + reruns.settings().seed()
            + ".");
  }

  private Optional<Condition> crash() {
    Condition.Rescale rescale = anyOf(Condition.Rescale.values());
    Condition.Crash crash = new Condition.Crash((1.0 + random.nextLong(input)) / input, rescale);
    return Optional.of(Condition.PLAIN.withCrashes(List.of(crash)))
        .filter(it -> verdict.canTry(Check.RECOVERY, rescale.phrase()));
  }

  private Optional<Condition> reordering() {
    NavigableMap<Long, Condition.Departure> departures = new TreeMap<>();
    int count = 1 + random.nextInt((int) Math.min(input, MOST_DEPARTURES));
    for (int i = 0; i < count; i++) {
      Condition.Departure.Kind kind = anyOf(Condition.Departure.Kind.values());
      long position = random.nextLong(input);
      int reach = (int) Math.min(input, random.nextBoolean() ? 4 : 256);
      departures.put(position, new Condition.Departure(kind, position, 1 + random.nextInt(reach)));
    }
    return Optional.of(Condition.PLAIN.withDepartures(List.copyOf(departures.values())))
        .filter(it -> verdict.canTry(Check.ORDERING, null));
  }

  private boolean survives(Condition condition) {
    Check check = condition.departures().isEmpty() ? Check.RECOVERY : Check.ORDERING;
    FinishedRun attempt = reruns.run(condition);
    if (attempt.passed()) {
      if (!attempt.observation().evidence(Evidence.Departed.class).isEmpty()) {
        verdict.made(Check.ORDERING);
      }
      return true;
    }
    if (!reruns.observed().omissions().containsAll(attempt.observation().omissions())) {
      return true;
    }
    Condition least =
        check == Check.RECOVERY || !reruns.plain().passed()
            ? condition
            : condition.withDepartures(
                Shrinker.shrink(
                    condition.departures(),
                    fewer -> !reruns.run(condition.withDepartures(fewer)).passed()));
    Optional<FinishedRun> again = reruns.confirm(least);
    if (again.isEmpty()) {
      verdict.skip(new Omission(check, "in the search", reruns.doubt()));
      verdict.skip(reruns.doubt(), Check.ORDERING);
      return false;
    }
    String schedule = Schedule.format(least, input);
    verdict.made(check);
    verdict.repeatWith("schedule", schedule);
    verdict.add(
        Blame.of(check, contrast(least, again.get()), reruns.plain(), again.get())
            .and(
                "Repeat: mvn flink-verify:test '-Dflink-verify.test="
                    + reruns.selector()
                    + "' -Dflink-verify.depth=thorough -Dflink-verify.schedule="
                    + schedule));
    return false;
  }

  private String contrast(Condition least, FinishedRun failing) {
    if (least.departures().isEmpty()) {
      return "The test passes as it is, and fails "
          + Blame.crash(least.crashes().get(0), input)
          + ".";
    }
    return failing.observation().evidence(Evidence.Departed.class).stream()
        .map(departed -> "\n  " + departed.description())
        .collect(
            joining(
                "",
                "The test passes as it is, and fails under an order of arrival that its watermarks allow:",
                ""));
  }

  private <T> T anyOf(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
