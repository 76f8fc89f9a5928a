package io.github.flinkverify.recording;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** Reads one file's numbers, and refuses those that could mean two things or would lose digits. */
final class Numbers {

  private static final int MAX_DIGITS = 1000;
  private static final Pattern THOUSANDS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|[+-]?Infinity");

  private final boolean commaDeclared;
  private final boolean table;
  private char mark;

  Numbers(boolean decimalComma, boolean table) {
    this.commaDeclared = decimalComma;
    this.table = table;
    mark = decimalComma ? ',' : 0;
  }

  long whole(String text, long least, long most) {
    try {
      long value = isDigits(text) ? Long.parseLong(text) : whole(text).longValueExact();
      if (value >= least && value <= most) {
        return value;
      }
    } catch (ArithmeticException | NumberFormatException e) {
      throw outOfRange(least, most);
    }
    throw outOfRange(least, most);
  }

  BigInteger whole(String text) {
    BigDecimal value = decimal(text);
    if (text.indexOf('E') >= 0 || text.indexOf('e') >= 0) {
      throw new Refusal("has an exponent, so it may have lost digits. Write it out in full.");
    }
    if (table && !commaDeclared && THOUSANDS.matcher(text).matches()) {
      throw new Refusal("could be thousands or a fraction. Write it with digits only.");
    }
    try {
      return value.toBigIntegerExact();
    } catch (ArithmeticException e) {
      throw new Refusal("is not a whole number.");
    }
  }

  double real(String text, double most) {
    if (!Character.isDigit(text.charAt(text.length() - 1)) && NOT_FINITE.matcher(text).matches()) {
      return Double.parseDouble(text);
    }
    double value = decimal(text).doubleValue();
    if (Math.abs(value) > most) {
      throw new Refusal("is too large for its type.");
    }
    return value;
  }

  BigDecimal decimal(String text) {
    if (text.length() > MAX_DIGITS) {
      throw new Refusal("is longer than the limit of " + MAX_DIGITS + " digits.");
    }
    BigDecimal value;
    try {
      value = new BigDecimal(text.replace(',', '.'));
    } catch (NumberFormatException e) {
      throw new Refusal("is not a plain number, such as -1234.5, with no unit or grouping.");
    }
    if (text.indexOf(',') >= 0) {
      if (mark != ',' && THOUSANDS.matcher(text).matches()) {
        throw new Refusal(
            "could be thousands or a fraction. Remove the comma, or call withDecimalComma().");
      }
      requireOneMark(',');
    } else if (table && text.indexOf('.') >= 0) {
      requireOneMark('.');
    }
    return value;
  }

  // Among decimal commas, 1.234 is probably a thousand and more.
  private void requireOneMark(char used) {
    if (mark != 0 && mark != used) {
      throw new Refusal("has '" + used + "', but the file's decimal mark is '" + mark + "'.");
    }
    mark = used;
  }

  static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  private static Refusal outOfRange(long least, long most) {
    return new Refusal("is outside its type's range, " + least + " to " + most + ".");
  }
}
