package io.github.flinkverify.internal.check.production;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.StateBudget;
import io.github.flinkverify.spi.text.Labels;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the settings under {@code production.} say, for the project and for single sources. */
public final class Production {
  private static final String GROUP = "production.";
  private static final String SOURCE = "source.";

  private final Facts project;
  private final Map<String, Facts> sources;

  private Production(Facts project, Map<String, Facts> sources) {
    this.project = project;
    this.sources = sources;
  }

  /**
   * Reads the facts, and the recordings that supply any.
   *
   * @throws SetupException if a name or a value is not allowed
   */
  public static Production of(Settings settings) {
    Map<String, Map<String, String>> byPlace = new TreeMap<>();
    settings
        .options("production")
        .forEach((name, value) -> {
          int fact = name.lastIndexOf('.') + 1;
          String place = name.substring(0, fact);
          if (!Facts.NAMES.contains(name.substring(fact))
              || !(place.isEmpty() || place.matches("source\\..+\\."))) {
            throw new SetupException(
                Settings.PREFIX
                    + GROUP
                    + name
                    + " is not a fact of production. The facts are "
                    + String.join(", ", Facts.NAMES)
                    + ", and source.NAME. goes before one that holds for a single source.");
          }
          if (!value.isBlank()) {
            byPlace
                .computeIfAbsent(place, any -> new HashMap<>())
                .put(name.substring(fact), value.strip());
          }
        });
    Facts project = Facts.read(GROUP, byPlace.getOrDefault("", Map.of()));
    byPlace.remove("");
    Map<String, Facts> sources = new TreeMap<>();
    byPlace.forEach((place, values) ->
        sources.put(
            place.substring(SOURCE.length(), place.length() - 1),
            Facts.read(GROUP + place, values)));
    requireRateForBudget(project, sources);
    return new Production(project, sources);
  }

  // Without a rate there is no forecast, and the budget would never be passed.
  private static void requireRateForBudget(Facts project, Map<String, Facts> sources) {
    List<Facts> all = Stream.concat(Stream.of(project), sources.values().stream()).toList();
    if (all.stream().anyMatch(it -> it.budgetBytes() != null)
        && all.stream().allMatch(it -> it.rate() == null)) {
      throw new SetupException(
          "A stateBudget needs "
              + Settings.PREFIX
              + GROUP
              + "rate, or a recording that supplies it.");
    }
  }

  /**
   * What to tell a test none of whose sources has the facts that were stated by name, since the
   * name may be misspelt.
   */
  public Optional<String> unmatchedSources(Observation run) {
    List<Operator> found = run.operators().stream().filter(it -> it.inputs().isEmpty()).toList();
    if (sources.isEmpty()
        || found.isEmpty()
        || found.stream().anyMatch(it -> !statedFor(it).equals(Facts.NONE))) {
      return Optional.empty();
    }
    return Optional.of(
        "Production's facts name the sources "
            + sources.keySet()
            + ", and this test has only "
            + found.stream().map(Operator::label).toList()
            + ".");
  }

  /** Whether any rate is known, and so there is anything to forecast. */
  public boolean hasRate() {
    return project.rate() != null || sources.values().stream().anyMatch(it -> it.rate() != null);
  }

  /**
   * What reaches an operator, unless a source that feeds it has no rate. The sources without one of
   * their own share the project's as they shared the test's input.
   */
  public Optional<Traffic> trafficAt(Operator operator, Job job) {
    long sharing =
        job.operators().stream()
            .filter(it -> it.inputs().isEmpty() && statedFor(it).rate() == null)
            .mapToLong(Operator::recordsOut)
            .sum();
    double rate = 0;
    long events = 0;
    long keys = 0;
    for (Operator source : sourcesOf(operator, job)) {
      Double own = statedFor(source).rate();
      Double shared = project.rate();
      if (own == null && shared == null) {
        return Optional.empty();
      }
      rate +=
          own != null ? own : requireNonNull(shared) * source.recordsOut() / Math.max(1, sharing);
      events += source.recordsOut();
      keys = Math.max(keys, Objects.requireNonNullElse(at(source).keys(), 0L));
    }
    return events == 0 || rate == 0
        ? Optional.empty()
        : Optional.of(new Traffic(rate, events, keys));
  }

  /** The project's budget, as evidence about a job. */
  public Optional<StateBudget> budgetOf(Job job) {
    return Optional.ofNullable(project.budgetBytes())
        .map(bytes -> new StateBudget(job.name(), bytes));
  }

  Facts project() {
    return project;
  }

  /** The facts that name a source by its uid or its name. */
  Facts statedFor(Operator source) {
    return Stream.of(
            source.label(),
            source.name(),
            source.name().replaceFirst("^Source: ", ""),
            Labels.unnumbered(source.name()),
            Labels.unnumbered(source.name())
                .replaceFirst("^Source: ", "")
                .replaceFirst("\\[\\d+]$", ""))
        .map(sources::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(Facts.NONE);
  }

  /** The facts of a source, with the project's where it has none. */
  Facts at(Operator source) {
    return statedFor(source).or(project);
  }

  /** The operators that feed one. */
  static List<Operator> inputsOf(Operator operator, Job job) {
    return job.operators().stream()
        .takeWhile(it -> !it.id().equals(operator.id()))
        .filter(it -> operator.inputs().contains(it.id()))
        .toList();
  }

  /** The sources whose records can reach an operator, which may be one itself. */
  static List<Operator> sourcesOf(Operator operator, Job job) {
    Set<String> upstream = new HashSet<>(Set.of(operator.id()));
    for (int i = job.operators().size() - 1; i >= 0; i--) {
      if (upstream.contains(job.operators().get(i).id())) {
        upstream.addAll(job.operators().get(i).inputs());
      }
    }
    return job.operators().stream()
        .filter(it -> it.inputs().isEmpty() && upstream.contains(it.id()))
        .toList();
  }
}
