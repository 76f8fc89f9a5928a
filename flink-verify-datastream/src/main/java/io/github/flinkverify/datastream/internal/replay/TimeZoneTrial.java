package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.SingleCopy;
import io.github.flinkverify.spi.observation.DefaultsMatter;
import io.github.flinkverify.spi.observation.Omission;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives an operator its observed input on a task manager whose default time zone or locale is not
 * the client's.
 */
final class TimeZoneTrial implements ReplayTrial {
  // The two ends of the day, and a locale with a decimal comma and an i of its own.
  private static final List<String> ZONES = List.of("Pacific/Kiritimati", "Pacific/Pago_Pago");
  private static final List<Locale> LOCALES = List.of(Locale.forLanguageTag("tr-TR"), Locale.US);

  @Override
  public Check check() {
    return Check.TIME_ZONE;
  }

  @Override
  public void run(Replay replay) throws Exception {
    for (Original operator : replay.plan.originals()) {
      if (!operator.has(Behaviour.Trait.ZONE_OR_LOCALE)) {
        continue;
      }
      if (replay.settings.concurrentClasses() > 1) {
        replay.omit(
            check(),
            operator.label(),
            Omission.Cause.UNSUPPORTED,
            "the JVM's defaults cannot change while other classes run beside this one");
        continue;
      }
      List<SingleCopy.Emitted> usual = output(replay, operator);
      if (operator.has(Behaviour.Trait.SYSTEM_CLOCK)
          || firstChange(usual, output(replay, operator)) >= 0) {
        replay.omit(
            check(),
            operator.label(),
            Omission.Cause.INCONCLUSIVE,
            "its output differs from run to run");
        continue;
      }
      boolean changed = false;
      for (String zone : ZONES) {
        changed = changed || changes(replay, operator, usual, TimeZone.getTimeZone(zone), null);
      }
      for (Locale locale : LOCALES) {
        changed = changed || changes(replay, operator, usual, TimeZone.getDefault(), locale);
      }
      replay.tried(
          check(),
          operator.label(),
          "\"" + operator.label() + "\" in other time zones and locales");
    }
  }

  private static boolean changes(
      Replay replay,
      Original operator,
      List<SingleCopy.Emitted> usual,
      TimeZone zone,
      @Nullable Locale locale) {
    String setting =
        locale == null ? "time zone is " + zone.getID() : "locale is " + locale.toLanguageTag();
    List<SingleCopy.Emitted> other;
    try {
      other = under(zone, locale, () -> output(replay, operator));
    } catch (Exception e) {
      replay.report(
          new DefaultsMatter(
              operator.label(),
              setting,
              text(replay, usual, 0),
              Replay.thrown(e, replay.settings).exception()));
      return true;
    }
    int index = firstChange(usual, other);
    if (index >= 0) {
      replay.report(
          new DefaultsMatter(
              operator.label(), setting, text(replay, usual, index), text(replay, other, index)));
    }
    return index >= 0;
  }

  private static <T> T under(TimeZone zone, @Nullable Locale locale, Callable<T> work)
      throws Exception {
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

  private static List<SingleCopy.Emitted> output(Replay replay, Original operator)
      throws Exception {
    try (SingleCopy copy = new SingleCopy(replay.harness, operator, 0)) {
      return copy.takeAll();
    }
  }

  // Digests are taken here, under one set of defaults, since a Date's text depends on the zone and
  // its content does not.
  private static int firstChange(List<SingleCopy.Emitted> usual, List<SingleCopy.Emitted> other) {
    return IntStream.range(0, Math.max(usual.size(), other.size()))
        .filter(
            i ->
                i >= usual.size()
                    || i >= other.size()
                    || UserValues.digest(usual.get(i).value())
                        != UserValues.digest(other.get(i).value()))
        .findFirst()
        .orElse(-1);
  }

  private static String text(Replay replay, List<SingleCopy.Emitted> output, int index) {
    return index < output.size() ? replay.text(output.get(index).value()) : "nothing";
  }
}
