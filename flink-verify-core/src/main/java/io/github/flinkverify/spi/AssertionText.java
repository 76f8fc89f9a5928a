package io.github.flinkverify.spi;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Shortens an assertion's message, and keeps the place where its two values part. */
final class AssertionText {
  // The words with which JUnit, AssertJ and Hamcrest go from one value to the next.
  private static final Pattern BETWEEN_VALUES =
      Pattern.compile("(?= (but:?|to contain|to be|and elements|elements not) )");
  private static final String GAP = "...";

  private AssertionText() {}

  /** The message, with each value in it cut to about {@code limit} characters. */
  static String brief(String message, int limit) {
    List<int[]> parts =
        BETWEEN_VALUES
            .splitAsStream(message)
            .limit(6)
            .map(it -> it.codePoints().toArray())
            .toList();
    int shared = parts.size() < 2 ? 0 : sharedStart(parts.get(0), parts.get(1));
    return parts.stream()
        .map(part -> cut(part, valueStart(part) + shared, limit))
        .collect(joining());
  }

  private static String cut(int[] part, int difference, int limit) {
    int length = part.length;
    if (length <= limit) {
      return text(part, 0, length);
    }
    int quarter = limit / 4;
    if (difference < 2 * quarter) {
      return text(part, 0, 3 * quarter) + GAP + text(part, length - quarter, length);
    }
    int from = Math.min(difference - quarter, length - 3 * quarter);
    int to = from + 3 * quarter;
    return text(part, 0, quarter) + GAP + text(part, from, to) + (to < length ? GAP : "");
  }

  private static int sharedStart(int[] one, int[] other) {
    int mismatch =
        Arrays.mismatch(one, valueStart(one), one.length, other, valueStart(other), other.length);
    return Math.max(0, mismatch);
  }

  private static int valueStart(int[] part) {
    for (int at = 0; at < part.length; at++) {
      if ("<[{\"".indexOf(part[at]) >= 0) {
        return at;
      }
    }
    return 0;
  }

  private static String text(int[] part, int from, int to) {
    return new String(part, from, to - from);
  }
}
