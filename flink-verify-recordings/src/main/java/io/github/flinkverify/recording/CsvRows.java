package io.github.flinkverify.recording;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows under a header, with the separator that the header uses. */
final class CsvRows implements Rows {

  private static final CsvFactory CSV = new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES);
  private static final String SEPARATORS = ",;\t|";
  private static final Pattern EXCEL_HINT = Pattern.compile("sep=.");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");

  private final RowText text;
  private final List<String> cells = new ArrayList<>();
  private List<String> header = List.of();
  private @Nullable CsvParser parser;
  private long line = 1;
  private long nextLine = 1;

  CsvRows(RowText text) {
    this.text = text;
  }

  @Override
  public @Nullable ObjectNode next() throws IOException {
    if (parser == null) {
      parser = readHeader();
    }
    do {
      if (!readFilledRow(parser)) {
        return null;
      }
      // Files that were joined end to end repeat their header.
    } while (header.size() > 1 && cells.equals(header));
    if (cells.size() != header.size()) {
      throw new Refusal(
          "the row has %d cells, but the header, which is the file's first row, has %d: %s."
              .formatted(cells.size(), header.size(), Refusal.shown(header)));
    }
    ObjectNode row = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < cells.size(); i++) {
      if (!header.get(i).isEmpty()) {
        row.put(header.get(i), cells.get(i));
      }
    }
    return row;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public boolean isTable() {
    return true;
  }

  private CsvParser readHeader() throws IOException {
    String first = text.peekFirstLine();
    boolean hinted = EXCEL_HINT.matcher(first).matches();
    CsvParser csv = CSV.createParser(text);
    csv.setSchema(
        CsvSchema.emptySchema().withColumnSeparator(hinted ? first.charAt(4) : separator(first)));
    if ((hinted && !readFilledRow(csv)) || !readFilledRow(csv)) {
      throw new Refusal("the file is empty. It needs a header that names its columns.");
    }
    header = cells.stream().map(TextValues::strip).toList();
    Set<String> names = new HashSet<>();
    for (String name : header) {
      if (!name.isEmpty() && !names.add(name)) {
        throw new Refusal("the header names \"" + Refusal.shown(name) + "\" twice.");
      }
    }
    return csv;
  }

  private static char separator(String header) {
    String bare = QUOTED.matcher(header).replaceAll("");
    char best = ',';
    long most = 0;
    boolean tied = false;
    for (int i = 0; i < SEPARATORS.length(); i++) {
      char candidate = SEPARATORS.charAt(i);
      long count = bare.chars().filter(c -> c == candidate).count();
      if (count >= most && count > 0) {
        tied = count == most;
        best = candidate;
        most = count;
      }
    }
    if (tied) {
      throw new Refusal(
          "the header has two kinds of separator. Put quotes around the names that hold one.");
    }
    return best;
  }

  private boolean readFilledRow(CsvParser csv) throws IOException {
    boolean filled = false;
    while (!filled) {
      text.startRow();
      cells.clear();
      line = nextLine++;
      if (csv.nextToken() == null) {
        return false;
      }
      long length = -1;
      while (csv.nextToken() == JsonToken.VALUE_STRING) {
        String cell = csv.getText();
        length += cell.length() + 1;
        if (cell.indexOf('\r') >= 0) {
          cell = cell.replace("\r\n", "\n").replace('\r', '\n');
        }
        for (int at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) {
          nextLine++;
        }
        filled |= !cell.isBlank();
        cells.add(cell);
      }
      RowText.requireWithinLimit(length);
    }
    return true;
  }
}
