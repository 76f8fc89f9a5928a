package io.github.flinkverify.recording;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Events in a UTF-8 file, one to a row. It may be packed, under a name that ends in {@code .gz}. A
 * recording is immutable, holds none of its events in memory, and can be read any number of times.
 *
 * <p>Columns fill the fields of a record or POJO by name, whatever the case, spaces, hyphens and
 * underscores of either. Other columns are ignored. Nothing is defaulted, rounded or guessed: a
 * missing file fails at once, and a bad row when it is reached, with a {@link RecordingException}.
 */
public final class Recording<T> {

  /** The most characters in one row. */
  public static final int MAX_ROW_LENGTH = 1_000_000;

  private interface Format {
    Rows open(RowText text) throws IOException;
  }

  private final Origin origin;
  private final Format format;
  private final boolean decimalComma;
  private final @Nullable ZoneId zone;
  private final Function<RecordedRow, T> mapping;

  private Recording(
      Origin origin,
      Format format,
      boolean decimalComma,
      @Nullable ZoneId zone,
      Function<RecordedRow, T> mapping) {
    this.origin = origin;
    this.format = format;
    this.decimalComma = decimalComma;
    this.zone = zone;
    this.mapping = mapping;
  }

  /** The rows of a file with a header, separated by commas, semicolons, tabs or bars. */
  public static Recording<RecordedRow> csv(Path file) {
    return rows(Origin.file(file), CsvRows::new);
  }

  /** The rows of a {@linkplain #csv(Path) CSV file}, each as a record or POJO. */
  public static <T> Recording<T> csv(Path file, Class<T> type) {
    return csv(file).map(row -> row.as(type));
  }

  /** As {@link #csv(Path)}, for a name from the root of the classpath. */
  public static Recording<RecordedRow> csvResource(String name) {
    return rows(Origin.resource(name), CsvRows::new);
  }

  /** As {@link #csv(Path, Class)}, for a name from the root of the classpath. */
  public static <T> Recording<T> csvResource(String name, Class<T> type) {
    return csvResource(name).map(row -> row.as(type));
  }

  /** The rows of a file with a JSON object on each line. */
  public static Recording<RecordedRow> jsonLines(Path file) {
    return rows(Origin.file(file), JsonRows::new);
  }

  /** The rows of a {@linkplain #jsonLines(Path) JSON Lines file}, each as a record or POJO. */
  public static <T> Recording<T> jsonLines(Path file, Class<T> type) {
    return jsonLines(file).map(row -> row.as(type));
  }

  /** As {@link #jsonLines(Path)}, for a name from the root of the classpath. */
  public static Recording<RecordedRow> jsonLinesResource(String name) {
    return rows(Origin.resource(name), JsonRows::new);
  }

  /** As {@link #jsonLines(Path, Class)}, for a name from the root of the classpath. */
  public static <T> Recording<T> jsonLinesResource(String name, Class<T> type) {
    return jsonLinesResource(name).map(row -> row.as(type));
  }

  private static Recording<RecordedRow> rows(Origin origin, Format format) {
    return new Recording<>(origin, format, false, null, Function.identity());
  }

  /** Converts each event as it is read. What the function throws gets the file and line. */
  public <R> Recording<R> map(Function<? super T, ? extends R> function) {
    return new Recording<R>(origin, format, decimalComma, zone, mapping.andThen(function));
  }

  /** Says which zone the file's local times are in, and the events' local times too. */
  public Recording<T> inZone(ZoneId localZone) {
    return new Recording<>(origin, format, decimalComma, localZone, mapping);
  }

  /** Says that a comma in a number is always the decimal mark, as in {@code 1,234}. */
  public Recording<T> withDecimalComma() {
    return new Recording<>(origin, format, true, zone, mapping);
  }

  /** Streams the events from the start of the file. Close the stream to close the file. */
  public Stream<T> read() {
    RowText text = null;
    try {
      text = new RowText(origin.open());
      text.skipByteOrderMark();
      Rows rows = format.open(text);
      TextValues values =
          new TextValues(new Numbers(decimalComma, rows.isTable()), new DateTimeParser(zone));
      Pass<T> pass = new Pass<>(origin.place(), rows, new Binder(values, rows.isTable()), mapping);
      RowText opened = text;
      return StreamSupport.stream(pass, false).onClose(() -> close(opened));
    } catch (IOException e) {
      if (text != null) {
        close(text);
      }
      throw Pass.failure(origin.place(), origin.place(), e);
    }
  }

  /** The file's name. */
  @Override
  public String toString() {
    return origin.name();
  }

  private static void close(RowText text) {
    try {
      text.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
