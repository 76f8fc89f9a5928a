package io.github.flinkverify.report;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps users' text as text, and their secrets out of it. */
public final class SafeText {

  private static final String MASK = "***";
  private static final String CUT = "...";
  private static final int SHORTEST_FRAGMENT = 4;

  // Controls, what XML cannot hold, and the marks that reorder or break the text around them.
  private static final Pattern UNPRINTABLE =
      Pattern.compile(
          "[\\p{Cc}\\p{Cs}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}\\x{FFFE}\\x{FFFF}&&[^\\n\\t]]");
  // GitHub obeys "::" at the start of a line. It, Azure and TeamCity obey "##name[" anywhere.
  private static final Pattern LINE_COMMAND = Pattern.compile("(?m)^(\\h*+)::");
  private static final Pattern INLINE_COMMAND = Pattern.compile("##(?=\\w*+\\[)");

  private final List<String> secrets;

  /** Masks each of {@code secrets} wherever it appears. */
  public SafeText(Collection<String> secrets) {
    // A secret of several lines, such as a key, is indented or cut by the time it is printed.
    this.secrets =
        secrets.stream()
            .flatMap(SafeText::parts)
            .filter(secret -> !secret.isEmpty())
            .distinct()
            .toList();
  }

  /** The text with secrets masked and control characters spelled out. Lines and tabs stay. */
  public String clean(String text) {
    return printable(mask(text));
  }

  /** The {@linkplain #clean clean} text, in which no CI server will find a command. */
  public String forConsole(String text) {
    return withoutCommands(clean(text));
  }

  static String printable(String text) {
    return UNPRINTABLE
        .matcher(text.replace("\r\n", "\n"))
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted((int) found.group().charAt(0))));
  }

  static String withoutCommands(String text) {
    String inert = LINE_COMMAND.matcher(text).replaceAll("$1\\\\::");
    return INLINE_COMMAND.matcher(inert).replaceAll("##\\\\");
  }

  private static Stream<String> parts(String secret) {
    return Stream.concat(
        Stream.of(secret.strip()),
        secret.lines().map(String::strip).filter(line -> line.length() >= SHORTEST_FRAGMENT));
  }

  // Marks first and replaces afterwards, so that secrets that overlap are both hidden whole.
  private String mask(String text) {
    BitSet hidden = new BitSet();
    for (String secret : secrets) {
      for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
        hidden.set(at, at + secret.length());
      }
      // A sample record may have been cut in the middle of the secret.
      for (int cut = text.indexOf(CUT); cut >= 0; cut = text.indexOf(CUT, cut + 1)) {
        for (int length = Math.min(cut, secret.length()); length >= SHORTEST_FRAGMENT; length--) {
          if (text.regionMatches(cut - length, secret, 0, length)) {
            hidden.set(cut - length, cut);
            break;
          }
        }
      }
    }
    StringBuilder masked = new StringBuilder();
    int from = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(from)) {
      masked.append(text, from, at).append(MASK);
      from = hidden.nextClearBit(at);
    }
    return masked.append(text, from, text.length()).toString();
  }
}
