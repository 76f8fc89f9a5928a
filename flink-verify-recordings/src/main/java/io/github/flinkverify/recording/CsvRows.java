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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows under a header, with the separator that the header uses. */
final class CsvRows implements Rows {

  private static final CsvFactory CSV = new CsvFactory().enable(CsvParser.Feature.TRIM_SPACES);
  private static final String SEPARATORS = ",;\t|";
  private static final Pattern EXCEL_HINT = Pattern.compile("sep=.");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");

  private static final Pattern NAME = Pattern.compile("\\h*[\\p{L}_@#]");
  private static final int TITLE_LINES = 10;

  private final RowText text;
  private final List<String> cells = new ArrayList<>();
  private List<String> header = List.of();
  private @Nullable CsvParser parser;
  private boolean hasRows;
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
    } while (startsAnotherFile());
    if (cells.size() != header.size()) {
      throw new Refusal(
          "the row has %d cells, but the header, which is the file's first row, has %d: %s.%s"
              .formatted(
                  cells.size(),
                  header.size(),
                  Refusal.shown(header),
                  hasRows ? "" : " If that is a title, remove it."));
    }
    hasRows = true;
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
    List<String> top = text.peekLines(TITLE_LINES);
    String first = top.isEmpty() ? "" : top.get(0);
    boolean hinted = EXCEL_HINT.matcher(first).matches();
    CsvParser csv = CSV.createParser(text);
    csv.setSchema(
        CsvSchema.emptySchema().withColumnSeparator(hinted ? first.charAt(4) : separator(first)));
    if ((hinted && !readFilledRow(csv)) || !readFilledRow(csv)) {
      throw new Refusal("the file is empty. It needs a header that names its columns.");
    }
    header = cells.stream().map(TextValues::strip).toList();
    if (!hinted && header.stream().filter(name -> !name.isEmpty()).count() == 1) {
      requireNoTitle(top);
    }
    Set<String> names = new HashSet<>();
    for (String name : header) {
      if (!name.isEmpty() && !names.add(name)) {
        throw new Refusal("the header names \"" + Refusal.shown(name) + "\" twice.");
      }
    }
    return csv;
  }

  // A row of several names, over a row that is as wide, is not what a single column holds.
  private void requireNoTitle(List<String> top) {
    for (int i = 1; i + 1 < top.size(); i++) {
      String[] names = cellsOf(top.get(i));
      if (names.length > 1
          && names.length == cellsOf(top.get(i + 1)).length
          && Stream.of(names).allMatch(name -> NAME.matcher(name).lookingAt())) {
        throw new Refusal(
            ("\"%s\" looks like a title above the header, \"%s\". Remove the lines above the header."
                    + " If the first line is the header, put a line such as sep=, above it.")
                .formatted(Refusal.shown(top.get(0)), Refusal.shown(top.get(i))));
      }
    }
  }

  private static String[] cellsOf(String line) {
    return QUOTED.matcher(line).replaceAll("text").split("[" + SEPARATORS + "]", -1);
  }

  /** Whether the row is the top of a further file, as files that were joined end to end have. */
  private boolean startsAnotherFile() {
    boolean marked = cells.get(0).startsWith("\uFEFF");
    if (!marked && header.size() == 1) {
      return false;
    }
    // Behind the mark, the parser took a quote for text.
    String first =
        marked ? cells.get(0).substring(1).replaceFirst("^\"(.*)\"$", "$1") : cells.get(0);
    if (!marked && !header.contains(TextValues.strip(first)) && !first.startsWith("sep=")) {
      return false;
    }
    List<String> names =
        Stream.concat(Stream.of(first), cells.stream().skip(1)).map(TextValues::strip).toList();
    String bare = String.join("", names);
    if (names.equals(header) || bare.isEmpty() || bare.equals("sep=")) {
      return true;
    }
    if (marked || Set.copyOf(names).equals(Set.copyOf(header))) {
      throw new Refusal(
          "another file starts here, with %s in place of the header %s. Give all parts one header."
              .formatted(Refusal.shown(names), Refusal.shown(header)));
    }
    return false;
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
