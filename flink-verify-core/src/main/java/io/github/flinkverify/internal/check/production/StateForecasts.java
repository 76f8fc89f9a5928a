package io.github.flinkverify.internal.check.production;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Forecast;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.observation.Unreleased;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what a test's state comes to in production, and holds that against the budgets. */
public final class StateForecasts {
  private static final double LONGEST_LOOK = 365.0 * Forecast.DAY;
  private static final int STATES_NAMED = 5;

  private StateForecasts() {}

  /**
   * For an engine that grows no input: the job with forecasts of what it is known to keep for ever.
   */
  public static Job withForecasts(Job job, Settings settings) {
    Production production = Production.of(settings);
    List<Evidence> evidence = new ArrayList<>(job.evidence());
    for (Operator operator : job.operators()) {
      production
          .trafficAt(operator, job)
          .ifPresent(traffic ->
              job.evidence().stream()
                  .filter(it ->
                      it instanceof Unreleased state
                          && state.operator().equals(operator.label())
                          && state.reason() != Unreleased.Reason.RENEWED_TIMEOUT)
                  .forEach(it -> evidence.add(forecast((Unreleased) it, traffic))));
    }
    production.budgetOf(job).ifPresent(evidence::add);
    return new Job(
        job.name(), job.inputRecords(), job.inputDigest(), job.operators(), List.copyOf(evidence));
  }

  private static Forecast forecast(Unreleased state, Traffic traffic) {
    return state.reason() == Unreleased.Reason.EVERY_KEY && traffic.keys() > 0
        ? new Forecast(
            state.operator(),
            state.state(),
            traffic.eventsPerSecond(),
            traffic.keys(),
            (double) state.bytes() / state.entries() * traffic.keys(),
            0,
            0)
        : new Forecast(
            state.operator(),
            state.state(),
            traffic.eventsPerSecond(),
            0,
            0,
            0,
            state.bytes() / traffic.millisPerTest() * Forecast.DAY);
  }

  /** Whether the stated number of keys is that of an operator's keys. */
  public static boolean limitsKeys(List<Evidence> ofOperator) {
    return ofOperator.stream()
        .anyMatch(it -> it instanceof Forecast forecast && forecast.keys() > 0);
  }

  /**
   * A finding about a state that never levels off, in production's terms.
   *
   * @param certain whether only the facts were missing for it to be an error
   */
  public static Finding restate(
      Finding finding, String state, List<Evidence> ofOperator, boolean certain) {
    for (Evidence evidence : ofOperator) {
      if (evidence instanceof Forecast forecast
          && forecast.state().equals(state)
          && !forecast.levelsOff()) {
        boolean raised = certain && finding.severity() == Severity.WARNING;
        String message =
            at(forecast)
                + ", \""
                + state
                + "\" "
                + course(forecast)
                + " and never levels off.\n"
                + finding.message()
                + (raised && forecast.keys() == 0
                    ? " If they are users or the like, give their number as "
                        + Settings.PREFIX
                        + "production.keys."
                    : "");
        return new Finding(
            finding.check(),
            raised ? Severity.ERROR : finding.severity(),
            finding.operator(),
            finding.count(),
            message);
      }
    }
    return finding;
  }

  /**
   * The result of {@code state-growth}, with the budgets that are passed. The sizes become notices.
   */
  public static Result judge(ObservedTest test, Result observed) {
    Production production = Production.of(test.settings());
    Result result = observed;
    for (Job job : test.observation().jobs()) {
      List<Forecast> levels =
          forecasts(job, job.operators(), test).stream().filter(it -> it.bytes() > 0).toList();
      if (!levels.isEmpty()) {
        test.note(
            at(levels.get(0))
                + ", the state that levels off comes to "
                + Quantities.bytes(total(levels, LONGEST_LOOK))
                + ": "
                + largest(levels).collect(joining("; "))
                + ".");
      }
      result =
          against(
              production.project().budgetBytes(), "the job", job.operators(), job, test, result);
      for (Operator source : job.operators()) {
        if (source.inputs().isEmpty()) {
          List<Operator> fed =
              job.operators().stream()
                  .filter(it -> Production.sourcesOf(it, job).contains(source))
                  .toList();
          result =
              against(
                  production.statedFor(source).budgetBytes(),
                  "what \"" + source.label() + "\" feeds",
                  fed,
                  job,
                  test,
                  result);
        }
      }
    }
    return result;
  }

  private static Result against(
      @Nullable Long budget,
      String what,
      List<Operator> operators,
      Job job,
      ObservedTest test,
      Result soFar) {
    if (budget == null) {
      return soFar;
    }
    List<Forecast> forecasts = forecasts(job, operators, test);
    double total = total(forecasts, LONGEST_LOOK);
    if (total <= budget) {
      return soFar.without(
          operators.stream()
              .filter(it ->
                  it.states().stream()
                      .anyMatch(state ->
                          forecasts.stream()
                                  .noneMatch(known ->
                                      known.operator().equals(it.label())
                                          && known.state().equals(state.name()))
                              && everHeld(state)))
              .map(it ->
                  Omission.inconclusive(
                          Check.STATE_GROWTH,
                          test.settings().depth() == Depth.QUICK
                              ? "quick depth forecasts no sizes"
                              : "its size in production could not be forecast")
                      .of("against the budget, for \"" + it.label() + "\""))
              .toList());
    }
    double level = forecasts.stream().mapToDouble(Forecast::bytes).sum();
    double perDay = forecasts.stream().mapToDouble(Forecast::bytesPerDay).sum();
    String verdict =
        level > budget
            ? "comes to "
                + Quantities.bytes(level)
                + ", and its budget is "
                + Quantities.bytes(budget)
            : "passes its budget of "
                + Quantities.bytes(budget)
                + " after "
                + Quantities.time((budget - level) / perDay * Forecast.DAY);
    String message =
        at(forecasts.get(0))
            + ", the state of "
            + what
            + " "
            + verdict
            + ".\n"
            + largest(forecasts).collect(joining(".\n"))
            + ".\nFix: keep less for each key, or keep it for less long, or raise the stateBudget.";
    return soFar.with(
        List.of(
            new Finding(
                Check.STATE_GROWTH, Severity.ERROR, forecasts.get(0).operator(), 1, message)));
  }

  private static boolean everHeld(StateHistory state) {
    return state.curves().stream()
        .flatMap(List::stream)
        .anyMatch(sample -> sample.size().entries() > 0);
  }

  /**
   * Those of some operators, largest first. Growth by keys that the test declares to be limited is
   * no forecast.
   */
  private static List<Forecast> forecasts(Job job, List<Operator> operators, ObservedTest test) {
    Set<String> bounded = test.declaration().boundedKeys();
    return job.evidence().stream()
        .filter(Forecast.class::isInstance)
        .map(Forecast.class::cast)
        .filter(it ->
            operators.stream()
                .anyMatch(operator ->
                    operator.label().equals(it.operator())
                        && (it.levelsOff()
                            || it.keys() > 0
                            || bounded.stream().noneMatch(operator::isCalled))))
        .sorted(comparingDouble((Forecast it) -> -it.bytesAfter(LONGEST_LOOK)))
        .toList();
  }

  private static double total(List<Forecast> forecasts, double millis) {
    return forecasts.stream().mapToDouble(it -> it.bytesAfter(millis)).sum();
  }

  private static Stream<String> largest(List<Forecast> forecasts) {
    return forecasts.stream()
        .filter(it -> it.bytesAfter(LONGEST_LOOK) > 0)
        .limit(STATES_NAMED)
        .map(it -> "\"" + it.state() + "\" in \"" + it.operator() + "\" " + course(it));
  }

  private static String course(Forecast forecast) {
    return forecast.levelsOff()
        ? "holds up to " + Quantities.bytes(forecast.bytes())
        : "grows by " + Quantities.bytes(forecast.bytesPerDay()) + " a day";
  }

  private static String at(Forecast forecast) {
    return "At "
        + Quantities.eventsPerSecond(forecast.eventsPerSecond())
        + (forecast.keys() == 0 ? "" : " over " + Words.count(forecast.keys(), "key"));
  }
}
