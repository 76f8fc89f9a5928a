package io.github.flinkverify.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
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

  /** The first lines that are not blank, which stay to be read. */
  List<String> peekLines(int most) throws IOException {
    text.mark(Recording.MAX_ROW_LENGTH + 1);
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    for (int count = 0, next = 0; next >= 0 && lines.size() < most; count++) {
      next = count < Recording.MAX_ROW_LENGTH ? text.read() : -1;
      if (next >= 0 && next != '\n' && next != '\r') {
        line.append((char) next);
      } else {
        if (!line.toString().isBlank()) {
          lines.add(line.toString());
        }
        line.setLength(0);
      }
    }
    text.reset();
    return lines;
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
