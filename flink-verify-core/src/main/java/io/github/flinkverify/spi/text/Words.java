package io.github.flinkverify.spi.text;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Numbers, times and causes as findings write them, in any locale. */
public final class Words {

  // Smaller timestamps are made up, and easier to recognise as the number that the test wrote.
  private static final long REAL_TIMESTAMPS = Duration.ofDays(365).toMillis();

  // The words with which JUnit, AssertJ and Hamcrest go from one value to the next.
  private static final Pattern BETWEEN_VALUES =
      Pattern.compile("(?= (but:?|to contain|to be|and elements|elements not) )");

  private Words() {}

  /** Such as {@code 9,600}. */
  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** Such as {@code 1 event} or {@code 21 events}. */
  public static String count(long value, String noun) {
    String plural = noun.endsWith("ry") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
    return number(value) + " " + (value == 1 ? noun : plural);
  }

  /** A constant as settings and reports spell it, such as {@code not-run}. */
  public static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The text or, if it has more characters than the limit, its start and an ellipsis. */
  public static String cut(String text, int limit) {
    return text.codePointCount(0, text.length()) <= limit
        ? text
        : text.substring(0, text.offsetByCodePoints(0, limit)) + "...";
  }

  /** An event time or a watermark. */
  public static String time(long millis) {
    if (millis == Long.MIN_VALUE) {
      return "the start of time";
    }
    if (millis == Long.MAX_VALUE) {
      return "the end of time";
    }
    return Math.abs(millis) < REAL_TIMESTAMPS
        ? number(millis) + " ms"
        : Instant.ofEpochMilli(millis).toString();
  }

  /** A length of time: exact below a day, since users copy it into their code. */
  public static String span(long millis) {
    Duration span = Duration.ofMillis(millis);
    if (span.toDays() > 0) {
      return count(span.toDays(), "day");
    }
    String exact = number(millis) + " ms";
    return span.toMinutes() == 0
        ? exact
        : exact + " (" + span.toString().substring(2).toLowerCase(Locale.ROOT) + ")";
  }

  /** The exception to quote for a failure: its first assertion, or else its last cause. */
  public static Throwable rootCause(Throwable failure) {
    Throwable root = failure;
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    while (!(root instanceof AssertionError) && root.getCause() != null && seen.add(root)) {
      root = root.getCause();
    }
    return root;
  }

  /** An assertion's message, with each long value in it cut, and the words between them kept. */
  public static String cutMiddles(String message, int limit) {
    return BETWEEN_VALUES
        .splitAsStream(message)
        .limit(6)
        .map(
            part -> {
              int length = part.codePointCount(0, part.length());
              return length <= limit
                  ? part
                  : cut(part, limit * 3 / 4)
                      + part.substring(part.offsetByCodePoints(0, length - limit / 4));
            })
        .collect(joining());
  }
}
