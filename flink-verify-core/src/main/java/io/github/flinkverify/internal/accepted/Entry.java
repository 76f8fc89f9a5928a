package io.github.flinkverify.internal.accepted;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.runner.Checkers;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.text.Labels;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One line of the file. Names stay in their escaped form.
 *
 * @param most the highest count that is accepted
 */
record Entry(String test, String check, String operator, long most) {

  private static final String ANY = "*";
  // These name the first operator whose output changed, which a race can decide.
  private static final Set<String> WHOLE_TEST =
      Stream.of(
              Check.PARALLELISM,
              Check.RECOVERY,
              Check.STATE_BACKEND,
              Check.OBJECT_REUSE,
              Check.ORDERING)
          .map(Check::id)
          .collect(toSet());
  private static final Pattern SPECIAL =
      Pattern.compile("[|%\\p{Cc}]|^\\p{javaWhitespace}|\\p{javaWhitespace}\\z|^\\*\\z");
  // SQL numbers its operators across the JVM, so the numbers depend on which tests came before.
  private static final Pattern SERIAL_NUMBER = Pattern.compile("\\[\\d+]");

  /** The line that accepts a finding. Only a count of late events is steady enough to limit. */
  static Entry of(String test, Finding finding) {
    return new Entry(
        escape(test),
        finding.check(),
        WHOLE_TEST.contains(finding.check()) ? ANY : operator(finding),
        finding.check().equals(Check.LATE_EVENTS.id()) ? finding.count() : Long.MAX_VALUE);
  }

  /**
   * Reads a line.
   *
   * @throws IllegalArgumentException with what is wrong
   */
  static Entry parse(String line) {
    List<String> cells = Stream.of(line.split("\\|", -1)).map(String::strip).toList();
    if (cells.size() != 4 || cells.contains("")) {
      throw new IllegalArgumentException("it must read \"test | check | operator | count\"");
    }
    String check = cells.get(1);
    List<String> known = Checkers.all().stream().map(Checker::id).toList();
    if (!known.contains(check)) {
      throw new IllegalArgumentException(
          "\"" + check + "\" is none of the checks " + String.join(", ", known));
    }
    String count = cells.get(3);
    if (!count.matches("\\*|\\d{1,18}")) {
      throw new IllegalArgumentException("the count \"" + count + "\" must be a whole number or *");
    }
    return new Entry(
        cells.get(0),
        check,
        cells.get(2),
        count.equals(ANY) ? Long.MAX_VALUE : Long.parseLong(count));
  }

  static String escape(String name) {
    return SPECIAL
        .matcher(name)
        .replaceAll(
            found -> HexFormat.of().withPrefix("%").formatHex(found.group().getBytes(UTF_8)));
  }

  /** Whether it accepts a finding of its test. */
  boolean covers(Finding finding) {
    return check.equals(finding.check())
        && (operator.equals(ANY) || Labels.means(operator, operator(finding)))
        && finding.count() <= most;
  }

  /** Whether it accepts a finding with no room to spare, or has been given no limit. */
  boolean fits(Finding finding) {
    return covers(finding) && (most == Long.MAX_VALUE || most == finding.count());
  }

  String line() {
    return String.join(
        " | ", test, check, operator, most == Long.MAX_VALUE ? ANY : Long.toString(most));
  }

  private static String operator(Finding finding) {
    String label = SERIAL_NUMBER.matcher(Objects.toString(finding.operator(), "")).replaceAll("");
    return label.isEmpty() ? "-" : escape(label);
  }
}
