package io.github.flinkverify.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Locale;

/** A file's text, which stops a parser that reads far past the limit on one row. */
final class RowText extends Reader {

  // More than any parser reads ahead of the row that it is in.
  private static final int READ_AHEAD = 16_384;

  private final BufferedReader text;
  private long sinceRowStart;

  RowText(InputStream bytes) {
    text = new BufferedReader(new InputStreamReader(bytes, UTF_8.newDecoder()));
  }

  void skipByteOrderMark() throws IOException {
    text.mark(1);
    if (text.read() != '\uFEFF') {
      text.reset();
    }
  }

  /** The first line that is not blank, which stays to be read. */
  String peekFirstLine() throws IOException {
    text.mark(Recording.MAX_ROW_LENGTH + 1);
    StringBuilder line = new StringBuilder();
    boolean blank = true;
    for (int count = 0; count < Recording.MAX_ROW_LENGTH; count++) {
      int next = text.read();
      boolean lineEnd = next == '\n' || next == '\r';
      if (next < 0 || (lineEnd && !blank)) {
        break;
      } else if (lineEnd) {
        line.setLength(0);
      } else {
        line.append((char) next);
        blank &= Character.isWhitespace(next);
      }
    }
    text.reset();
    return line.toString();
  }

  void startRow() {
    sinceRowStart = 0;
  }

  static void requireWithinLimit(long rowLength) {
    if (rowLength > Recording.MAX_ROW_LENGTH) {
      throw new Refusal(
          String.format(
              Locale.ROOT,
              "the row is longer than the limit of %,d characters. Is a quote left open?",
              Recording.MAX_ROW_LENGTH));
    }
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    requireWithinLimit(sinceRowStart - READ_AHEAD);
    int count = text.read(buffer, offset, Math.min(length, READ_AHEAD));
    sinceRowStart += Math.max(0, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
