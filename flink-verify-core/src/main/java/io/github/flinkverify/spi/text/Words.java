package io.github.flinkverify.spi.text;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Set;

/** Numbers, times and causes as findings write them, in any locale. */
public final class Words {

  // Smaller timestamps are made up, and easier to recognise as the number that the test wrote.
  private static final long REAL_TIMESTAMPS = Duration.ofDays(365).toMillis();

  private static final int LONGEST_TEXT = 250_000;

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

  /**
   * The text, whole unless it is too long to keep, as an assertion on a huge collection can be.
   * Then its middle goes, since the end holds what came instead, or the cause.
   */
  public static String withinReason(String text) {
    int half = LONGEST_TEXT / 2;
    return text.length() <= LONGEST_TEXT
        ? text
        : text.substring(0, half) + "...\n" + text.substring(text.length() - half);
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

  /** A length of time: exact below a day, and from there in whole days. */
  public static String span(long millis) {
    long days = Duration.ofMillis(millis).toDays();
    return days > 0 ? count(days, "day") : exactSpan(millis);
  }

  /** A length of time that users may copy into their code, such as {@code 60,001 ms (1m0.001s)}. */
  public static String exactSpan(long millis) {
    Duration span = Duration.ofMillis(millis);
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
}
