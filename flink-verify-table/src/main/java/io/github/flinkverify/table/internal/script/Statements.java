package io.github.flinkverify.table.internal.script;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a file of SQL into statements. Flink's own splitter is in the gateway, which tests lack.
 */
public final class Statements {

  private static final String COMMENT = "--[^\\r\\n]*+|/\\*.*?\\*/";
  private static final Pattern TOKEN =
      Pattern.compile(COMMENT + "|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|[;'\"`]|/\\*", Pattern.DOTALL);

  // All inserts run as one job, so what groups them says nothing.
  private static final Pattern LEAD =
      Pattern.compile(
          "(?:[\\s\\uFEFF]|"
              + COMMENT
              + "|(?:EXECUTE\\s+)?STATEMENT\\s+SET\\s+BEGIN\\b|BEGIN\\s+STATEMENT\\s+SET\\b|END\\b)*+",
          Pattern.DOTALL | Pattern.CASE_INSENSITIVE);

  private Statements() {}

  /**
   * One statement, without its semicolon.
   *
   * @param place its file and line
   */
  public record Statement(String place, String text) {}

  /** The statements in a file's content. */
  public static List<Statement> of(String file, byte[] content) {
    try {
      return of(
          file, StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString());
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not in UTF-8. Save it as that.", e);
    }
  }

  /** The statements in a text. */
  public static List<Statement> of(String file, String text) {
    List<Statement> statements = new ArrayList<>();
    Matcher token = TOKEN.matcher(text);
    Matcher lead = LEAD.matcher(text);
    long line = 1;
    int counted = 0;
    for (int start = 0; start < text.length(); ) {
      int end = end(file, text, token);
      int first = lead.region(start, end).lookingAt() ? lead.end() : start;
      line += lineBreaks(text.substring(counted, first));
      counted = first;
      if (first < end) {
        statements.add(new Statement(file + ", line " + line, text.substring(first, end).strip()));
      }
      start = end + 1;
    }
    return statements;
  }

  private static int end(String file, String text, Matcher token) {
    while (token.find()) {
      if (token.group().equals(";")) {
        return token.start();
      }
      if (token.group().length() == 1 || token.group().equals("/*")) {
        throw new IllegalArgumentException(
            file
                + ", line "
                + (1 + lineBreaks(text.substring(0, token.start())))
                + ": this "
                + token.group()
                + " is never closed.");
      }
    }
    return text.length();
  }

  private static long lineBreaks(String text) {
    return text.chars().filter(character -> character == '\n').count();
  }
}
