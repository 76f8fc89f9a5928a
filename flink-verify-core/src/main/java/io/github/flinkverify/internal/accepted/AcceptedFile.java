package io.github.flinkverify.internal.accepted;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The file on disk.
 *
 * @param lock a file by which the test JVMs of one build take turns
 */
record AcceptedFile(Path path, Path lock) {

  private static final String FORMAT = "format 1";
  private static final String EMPTY =
      """
      # The findings that this project accepts for now. flink-verify fails only on others.
      # test | check | operator | highest count
      format 1
      """;

  /** A line, and its entry unless it is a comment, blank or the format. */
  private record Line(String text, @Nullable Entry entry) {}

  /** The entries, which are none if there is no file. */
  List<Entry> read() {
    try {
      return entries(parse(text()));
    } catch (IOException e) {
      throw new SetupException(path + " cannot be read: " + e, e);
    }
  }

  /** Changes the entries. Comments, and the lines of entries that remain, stay as they are. */
  void update(UnaryOperator<List<Entry>> change) {
    // A JVM may hold only one lock on a file.
    synchronized (AcceptedFile.class) {
      try {
        Files.createDirectories(lock.toAbsolutePath().getParent());
        try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE)) {
          channel.lock();
          rewrite(change);
        }
      } catch (IOException e) {
        throw new SetupException(path + " cannot be written, and is as it was: " + e, e);
      }
    }
  }

  private void rewrite(UnaryOperator<List<Entry>> change) throws IOException {
    String before = text();
    List<Line> lines = parse(before);
    List<Entry> old = entries(lines);
    List<Entry> wanted = change.apply(old);
    if (wanted.equals(old) && Files.exists(path)) {
      return;
    }
    Set<Entry> kept = new HashSet<>(wanted);
    lines.removeIf(line -> line.entry() != null && !kept.contains(line.entry()));
    Set<Entry> present = new HashSet<>(old);
    wanted.stream().filter(present::add).forEach(entry -> insert(entry, lines));

    String end = before.contains("\r\n") ? "\r\n" : "\n";
    Path draft = path.resolveSibling(path.getFileName() + ".draft");
    Files.createDirectories(draft.toAbsolutePath().getParent());
    Files.writeString(draft, lines.stream().map(Line::text).collect(joining(end, "", end)));
    Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
  }

  // It goes straight after the entry before it, so that a comment stays with the entry below.
  private static void insert(Entry entry, List<Line> lines) {
    int at = lines.size();
    while (!precedes(lines.get(at - 1), entry)) {
      at--;
    }
    lines.add(at, new Line(entry.line(), entry));
  }

  private static boolean precedes(Line line, Entry entry) {
    Entry other = line.entry();
    return other == null
        ? line.text().strip().equals(FORMAT)
        : other.line().compareTo(entry.line()) <= 0;
  }

  private String text() throws IOException {
    try {
      String text = Files.exists(path) ? Files.readString(path).replaceFirst("^\uFEFF", "") : "";
      return text.isBlank() ? EMPTY : text;
    } catch (CharacterCodingException e) {
      throw new SetupException(path + " must be saved as UTF-8.", e);
    }
  }

  private List<Line> parse(String text) {
    List<Line> lines = new ArrayList<>();
    boolean begun = false;
    for (String line : text.lines().toList()) {
      String content = line.strip();
      boolean remark = content.isEmpty() || content.startsWith("#");
      try {
        if (!remark && !begun && !content.equals(FORMAT)) {
          throw new IllegalArgumentException(
              content.startsWith("format ")
                  ? "it has " + content + ", and this release reads " + FORMAT
                  : "\"" + FORMAT + "\" must come before the findings");
        }
        lines.add(new Line(line, remark || !begun ? null : Entry.parse(content)));
      } catch (IllegalArgumentException e) {
        throw new SetupException(
            path + ", line " + (lines.size() + 1) + ": " + e.getMessage() + ".", e);
      }
      begun |= !remark;
    }
    if (!begun) {
      lines.add(new Line(FORMAT, null));
    }
    return lines;
  }

  private static List<Entry> entries(List<Line> lines) {
    return lines.stream().map(Line::entry).filter(Objects::nonNull).toList();
  }
}
