package io.github.flinkverify.verify;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.engine.Condition;
import io.github.flinkverify.observation.Evidence;
import io.github.flinkverify.observation.Gap;
import io.github.flinkverify.observation.Words;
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

  private final Lab lab;
  private final Ledger ledger;
  private final Random random;
  private final long input;

  Exploration(Lab lab, Ledger ledger) {
    this.lab = lab;
    this.ledger = ledger;
    this.random = new Random(new SplittableRandom(lab.settings().seed()).nextLong());
    this.input = Math.max(1, lab.input());
  }

  void run() {
    ledger.repeatWith("seed", Long.toString(lab.settings().seed()));
    String schedule = lab.settings().schedule();
    if (schedule != null) {
      survives(Schedule.parse(schedule, input));
      ledger.skip("the schedule changes no order", Check.ORDERING);
      return;
    }
    long deadline = System.nanoTime() + lab.settings().budget().toNanos();
    Set<String> tried = new HashSet<>();
    for (int i = 0; i < MOST_RUNS && (i < 3 || System.nanoTime() < deadline); i++) {
      Optional<Condition> next = i % 3 == 2 ? crash() : reordering();
      if (next.isPresent()
          && tried.add(Schedule.format(next.get(), input))
          && !survives(next.get())) {
        return;
      }
    }
    ledger.skip("its watermarks allow no other order of arrival", Check.ORDERING);
    ledger.note(
        "Explored "
            + Words.count(tried.size(), "schedule")
            + " from seed "
            + lab.settings().seed()
            + ".");
  }

  private Optional<Condition> crash() {
    Condition.Rescale rescale = anyOf(Condition.Rescale.values());
    Condition.Crash crash = new Condition.Crash((1.0 + random.nextLong(input)) / input, rescale);
    return Optional.of(Condition.PLAIN.withCrashes(List.of(crash)))
        .filter(it -> ledger.canTry(Check.RECOVERY, rescale.phrase()));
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
        .filter(it -> ledger.canTry(Check.ORDERING, null));
  }

  private boolean survives(Condition condition) {
    Check check = condition.departures().isEmpty() ? Check.RECOVERY : Check.ORDERING;
    Attempt attempt = lab.run(condition);
    if (attempt.passed()) {
      if (!attempt.observation().evidence(Evidence.Departed.class).isEmpty()) {
        ledger.made(Check.ORDERING);
      }
      return true;
    }
    if (!lab.observed().gaps().containsAll(attempt.observation().gaps())) {
      return true;
    }
    Condition least =
        check == Check.RECOVERY || !lab.plain().passed()
            ? condition
            : condition.withDepartures(
                Shrinker.shrink(
                    condition.departures(),
                    fewer -> !lab.run(condition.withDepartures(fewer)).passed()));
    Optional<Attempt> again = lab.confirm(least);
    if (again.isEmpty()) {
      ledger.skip(new Gap(check, "in the search", lab.doubt()));
      ledger.skip(lab.doubt(), Check.ORDERING);
      return false;
    }
    String schedule = Schedule.format(least, input);
    ledger.made(check);
    ledger.repeatWith("schedule", schedule);
    ledger.add(
        Blame.of(check, contrast(least, again.get()), lab.plain(), again.get())
            .and(
                "Repeat: mvn flink-verify:test '-Dflink-verify.test="
                    + lab.selector()
                    + "' -Dflink-verify.depth=thorough -Dflink-verify.schedule="
                    + schedule));
    return false;
  }

  private String contrast(Condition least, Attempt failing) {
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
