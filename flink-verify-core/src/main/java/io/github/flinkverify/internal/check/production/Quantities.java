package io.github.flinkverify.internal.check.production;

import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rates, delays and sizes, as users write them and as findings say them. */
final class Quantities {
  private static final Pattern AMOUNT =
      Pattern.compile("((?:\\d{1,3}(?:,\\d{3})+|\\d[\\d_]*)(?:\\.\\d+)?)\\s*(.*)");
  private static final double DAY = 86_400_000;
  private static final double LARGEST = 1e18;

  private static final Map<String, Double> MILLIS =
      Map.of("ms", 1.0, "s", 1e3, "min", 6e4, "h", 36e5, "d", DAY);
  private static final Map<String, Double> PER_SECOND =
      Map.of("", 1.0, "/s", 1.0, "/min", 1 / 60.0, "/h", 1 / 3_600.0, "/d", 1_000 / DAY);
  private static final Map<String, Double> BYTES =
      Map.of(
          "b", 1.0, "kb", 1e3, "mb", 1e6, "gb", 1e9, "tb", 1e12, "kib", 0x1p10, "mib", 0x1p20,
          "gib", 0x1p30, "tib", 0x1p40);

  private Quantities() {}

  static double rate(String setting, String text) {
    return parse(
        setting,
        text,
        PER_SECOND,
        it -> it > 0,
        "a number of events above 0, such as 5000/s, 300/min, 20/h or 1000/d");
  }

  static long delay(String setting, String text) {
    return Math.round(
        parse(
            setting,
            text,
            MILLIS,
            it -> true,
            "a length of time in ms, s, min, h or d, such as 2 min"));
  }

  static long count(String setting, String text) {
    return Math.round(
        parse(
            setting,
            text,
            Map.of("", 1.0),
            it -> it >= 1 && it == Math.rint(it),
            "a whole number above 0"));
  }

  static long size(String setting, String text) {
    return Math.round(
        parse(
            setting,
            text,
            BYTES,
            it -> it >= 1,
            "a size above 0 in B, kB, MB, GB or TB, such as 4 GB"));
  }

  /** Such as {@code 4.3 GB}. */
  static String bytes(double bytes) {
    return inUnits(bytes, List.of("B", "kB", "MB", "GB", "TB"), List.of(1.0, 1e3, 1e6, 1e9, 1e12));
  }

  /** Such as {@code 2.5 min}. */
  static String time(double millis) {
    return inUnits(
            millis, List.of("ms", "s", "min", "h", "days"), List.of(1.0, 1e3, 6e4, 36e5, DAY))
        .replaceFirst("^1 days", "1 day");
  }

  /** As {@link #time} if that rounds nothing away, and otherwise in milliseconds. */
  static String exactTime(long millis) {
    String brief = time((double) millis);
    return millis < LARGEST / 2 && delay("", brief.replaceFirst("days?$", "d")) == millis
        ? brief
        : Words.exactSpan(millis);
  }

  /** Such as {@code 5,000 events/s}. */
  static String eventsPerSecond(double rate) {
    return (rate < 100 ? rounded(rate) : Words.number(Math.round(rate))) + " events/s";
  }

  /** To three digits. */
  static String rounded(double value) {
    return new DecimalFormat("#,##0.#########", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(BigDecimal.valueOf(value).round(new MathContext(3)));
  }

  private static String inUnits(double value, List<String> names, List<Double> sizes) {
    int unit = 0;
    while (unit + 1 < sizes.size() && value >= sizes.get(unit + 1)) {
      unit++;
    }
    return rounded(value / sizes.get(unit)) + " " + names.get(unit);
  }

  private static double parse(
      String setting,
      String text,
      Map<String, Double> units,
      DoublePredicate allowed,
      String wanted) {
    Matcher amount = AMOUNT.matcher(text.strip());
    Double unit =
        amount.matches()
            ? units.get(amount.group(2).toLowerCase(Locale.ROOT).replaceAll("\\s|^events", ""))
            : null;
    if (unit != null) {
      double value = Double.parseDouble(amount.group(1).replaceAll("[,_]", "")) * unit;
      if (value < LARGEST && allowed.test(value)) {
        return value;
      }
    }
    throw SetupException.refusing(setting, text, wanted);
  }
}
