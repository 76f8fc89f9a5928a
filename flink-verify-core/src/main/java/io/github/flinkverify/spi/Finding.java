package io.github.flinkverify.spi;

import io.github.flinkverify.Check;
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
 */
public record Finding(
    String check, Severity severity, @Nullable String operator, long count, String message) {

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
    return new Finding(check, other, operator, count, message);
  }

  /** The same finding with one more line at its end. */
  public Finding and(String line) {
    return new Finding(check, severity, operator, count, message + "\n" + line);
  }

  /** The finding as the console shows it, for a test such as {@code RevenueIT.sumsPerRegion}. */
  public String describe(String test) {
    String place = operator == null ? "" : "  operator \"" + operator + "\"";
    return check + "  " + test + place + "\n" + message.indent(2).stripTrailing();
  }
}
