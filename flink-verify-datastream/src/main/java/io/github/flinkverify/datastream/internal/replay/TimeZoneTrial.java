package io.github.flinkverify.datastream.internal.replay;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.copy.CopyFailure;
import io.github.flinkverify.datastream.internal.replay.copy.CopyPlan;
import io.github.flinkverify.datastream.internal.replay.copy.JobCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.spi.observation.DefaultsMatter;
import io.github.flinkverify.spi.observation.Omission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends the test's input through the job on a task manager whose default time zone or locale is not
 * the client's.
 */
final class TimeZoneTrial implements ReplayTrial {
  // The two ends of the day. Turkish has a decimal comma, and an i of its own.
  private static final List<String> ZONES = List.of("Pacific/Kiritimati", "Pacific/Pago_Pago");
  private static final List<Locale> LOCALES = List.of(Locale.forLanguageTag("tr-TR"), Locale.US);

  @Override
  public Check check() {
    return Check.TIME_ZONE;
  }

  @Override
  public List<Omission> leftOut(CopyPlan plan) {
    return plan.uncopiedWith(Behaviour.Trait.ZONE_OR_LOCALE).stream()
        .map(node ->
            Omission.unsupported(check(), requireNonNull(plan.whyNot(node)))
                .of("for \"" + node.label() + "\""))
        .toList();
  }

  @Override
  public void run(Replay replay) throws Exception {
    List<Original> readers =
        replay.plan.originals().stream()
            .filter(it -> it.has(Behaviour.Trait.ZONE_OR_LOCALE))
            .toList();
    if (readers.isEmpty()) {
      return;
    }
    if (replay.settings.concurrentClasses() > 1) {
      readers.forEach(it ->
          replay.omit(
              check(),
              it.label(),
              Omission.Cause.UNSUPPORTED,
              "the JVM's defaults cannot change while other classes run beside this one"));
      return;
    }
    Map<Integer, List<Object>> usual = outputs(replay);
    if (change(replay, usual, outputs(replay)) != null
        || replay.plan.originals().stream().anyMatch(it -> it.has(Behaviour.Trait.SYSTEM_CLOCK))) {
      readers.forEach(it ->
          replay.omit(
              check(),
              it.label(),
              Omission.Cause.INCONCLUSIVE,
              "the job's output differs from run to run"));
      return;
    }
    readers.forEach(it ->
        replay.tried(
            check(), it.label(), "\"" + it.label() + "\" in other time zones and locales"));
    Stream.concat(
            ZONES.stream().map(zone -> new Defaults(TimeZone.getTimeZone(zone), null)),
            LOCALES.stream().map(locale -> new Defaults(TimeZone.getDefault(), locale)))
        .map(defaults -> attempt(replay, readers, usual, defaults))
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(replay::report);
  }

  /** Another time zone, or else another locale. */
  private record Defaults(TimeZone zone, @Nullable Locale locale) {
    String describe() {
      return locale == null
          ? "time zone is " + zone.getID()
          : "locale is " + locale.toLanguageTag();
    }

    <T> T during(Callable<T> work) throws Exception {
      TimeZone ownZone = TimeZone.getDefault();
      Locale own = Locale.getDefault();
      Locale format = Locale.getDefault(Locale.Category.FORMAT);
      Locale display = Locale.getDefault(Locale.Category.DISPLAY);
      try {
        TimeZone.setDefault(zone);
        if (locale != null) {
          Locale.setDefault(locale);
        }
        return work.call();
      } finally {
        TimeZone.setDefault(ownZone);
        Locale.setDefault(own);
        Locale.setDefault(Locale.Category.FORMAT, format);
        Locale.setDefault(Locale.Category.DISPLAY, display);
      }
    }
  }

  /** The first record that differs where it leaves the copies. */
  private record Change(String usual, String other) {}

  private static @Nullable DefaultsMatter attempt(
      Replay replay, List<Original> readers, Map<Integer, List<Object>> usual, Defaults defaults) {
    Map<Integer, List<Object>> other;
    try {
      other = defaults.during(() -> outputs(replay));
    } catch (Exception e) {
      String operator =
          e instanceof CopyFailure failure ? failure.operator() : readers.get(0).label();
      return new DefaultsMatter(
          operator,
          defaults.describe(),
          "no exception",
          Replay.thrown(e, replay.settings).exception());
    }
    Change change = change(replay, usual, other);
    if (change == null) {
      return null;
    }
    // An assigner changes only timestamps, so it is named if no reader's records have changed.
    Original cause =
        readers.stream()
            .filter(it ->
                firstChange(
                        requireNonNull(usual.get(it.index())),
                        requireNonNull(other.get(it.index())))
                    >= 0)
            .findFirst()
            .orElse(readers.get(0));
    return new DefaultsMatter(cause.label(), defaults.describe(), change.usual(), change.other());
  }

  private static Map<Integer, List<Object>> outputs(Replay replay) throws Exception {
    Map<Integer, List<Object>> outputs = new TreeMap<>();
    replay.plan.originals().forEach(original -> outputs.put(original.index(), new ArrayList<>()));
    try (JobCopy job = replay.open(replay.plan.originals())) {
      job.tap((from, record) -> requireNonNull(outputs.get(from.index())).add(record.getValue()));
      IntStream.range(0, replay.input.arrivals().size()).forEach(i -> replay.input.send(job, i));
      job.finish();
    }
    return outputs;
  }

  private static @Nullable Change change(
      Replay replay, Map<Integer, List<Object>> usual, Map<Integer, List<Object>> other) {
    for (int exit : replay.plan.exits()) {
      List<Object> before = requireNonNull(usual.get(exit));
      List<Object> after = requireNonNull(other.get(exit));
      int index = firstChange(before, after);
      if (index >= 0) {
        return new Change(text(replay, before, index), text(replay, after, index));
      }
    }
    return null;
  }

  // Digests are taken here, under one set of defaults, since a Date's text depends on the zone and
  // its content does not.
  private static int firstChange(List<Object> usual, List<Object> other) {
    Map<Long, Integer> counts = new HashMap<>();
    usual.forEach(record -> counts.merge(UserValues.digest(record), 1, Integer::sum));
    other.forEach(record -> counts.merge(UserValues.digest(record), -1, Integer::sum));
    return counts.values().stream().allMatch(count -> count == 0)
        ? -1
        : IntStream.range(0, Math.min(usual.size(), other.size()))
            .filter(i -> UserValues.digest(usual.get(i)) != UserValues.digest(other.get(i)))
            .findFirst()
            .orElse(Math.min(usual.size(), other.size()));
  }

  private static String text(Replay replay, List<Object> output, int index) {
    return index < output.size() ? replay.text(output.get(index)) : "nothing";
  }
}
