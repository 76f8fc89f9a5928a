package io.github.flinkverify.spi;

import io.github.flinkverify.Check;
import org.jspecify.annotations.Nullable;

/**
 * One fault at one place.
 *
 * @param operator the operator's label, or null if no single one is at fault
 * @param count how many records or entries it concerns, or 1 if it has no natural count
 * @param message lines that say what happened, give the evidence and end with the fix
 */
public record Finding(
    Check check, Severity severity, @Nullable String operator, long count, String message) {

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
    return check.id() + "  " + test + place + "\n" + message.indent(2).stripTrailing();
  }
}
