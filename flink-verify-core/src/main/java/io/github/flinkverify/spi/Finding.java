package io.github.flinkverify.spi;

import io.github.flinkverify.Check;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One fault at one place.
 *
 * @param check the id of the check that found it
 * @param operator the operator's label, or null if no single one is at fault
 * @param count how many records or entries it concerns, or 1 if it has no natural count
 * @param message lines that say what happened, give the evidence and end with the fix
 * @param location the file and line of the operator's function, such as {@code Revenue.java:42}, if
 *     that is known
 * @param rerun the run that showed it, unless that is the observed one
 */
public record Finding(
    String check,
    Severity severity,
    @Nullable String operator,
    long count,
    String message,
    @Nullable String location,
    @Nullable Rerun rerun) {

  /** A finding as a check makes it. Its location is added from its operator. */
  public Finding(
      String check, Severity severity, @Nullable String operator, long count, String message) {
    this(check, severity, operator, count, message, null, null);
  }

  /** A finding of a built-in check. */
  public Finding(
      Check check, Severity severity, @Nullable String operator, long count, String message) {
    this(check.id(), severity, operator, count, message);
  }

  /** The first finding for each key, in order. */
  public static <T> List<Finding> firstOfEach(
      Stream<T> items, Function<T, Object> key, Function<T, Finding> finding) {
    Map<Object, T> first = new LinkedHashMap<>();
    items.forEachOrdered(item -> first.putIfAbsent(key.apply(item), item));
    return first.values().stream().map(finding).toList();
  }

  /** The same finding at another severity. */
  public Finding as(Severity other) {
    return new Finding(check, other, operator, count, message, location, rerun);
  }

  /** The same finding with one more line at its end. */
  public Finding and(String line) {
    return new Finding(check, severity, operator, count, message + "\n" + line, location, rerun);
  }

  /** The same finding at a file and line. */
  public Finding at(@Nullable String place) {
    return new Finding(check, severity, operator, count, message, place, rerun);
  }

  /** The same finding, with the run that showed it. */
  public Finding shownBy(Rerun run) {
    return new Finding(check, severity, operator, count, message, location, run);
  }

  /**
   * What is equal for one fault, whichever test met it: its place, and its first line without the
   * figures.
   */
  public Object identity() {
    String lead = message.lines().findFirst().orElse("").replaceAll("\\b\\d[\\d,.]*", "0");
    if (check.equals(Check.LATE_EVENTS.id())) {
      // Its first words tell its kinds apart, and the rest follows the count in its grammar.
      lead = lead.replaceFirst("^(\\S+ \\S+).*", "$1");
    }
    return Arrays.asList(check, severity, operator, location, operator == null ? message : lead);
  }

  /** The finding as the console shows it, for a test such as {@code RevenueIT.sumsPerRegion}. */
  public String describe(String test) {
    String place = operator == null ? "" : "  operator \"" + operator + "\"";
    return check
        + "  "
        + test
        + place
        + (location == null ? "" : " (" + location + ")")
        + "\n"
        + message.indent(2).stripTrailing();
  }
}
