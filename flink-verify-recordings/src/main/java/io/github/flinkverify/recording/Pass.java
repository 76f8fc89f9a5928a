package io.github.flinkverify.recording;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** One reading of a file, which gives every failure its place. */
final class Pass<T> extends Spliterators.AbstractSpliterator<T> {

  private final String place;
  private final Rows rows;
  private final Binder binder;
  private final Function<RecordedRow, T> mapping;

  Pass(String place, Rows rows, Binder binder, Function<RecordedRow, T> mapping) {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
    this.place = place;
    this.rows = rows;
    this.binder = binder;
    this.mapping = mapping;
  }

  @Override
  public boolean tryAdvance(Consumer<? super T> action) {
    T event;
    try {
      event = next();
    } catch (IOException | RuntimeException e) {
      throw failure(place + ", line " + rows.line(), place, e);
    }
    if (event != null) {
      action.accept(event);
      return true;
    }
    try {
      binder.requireEveryFieldGiven();
    } catch (Refusal e) {
      throw failure(place, place, e);
    }
    return false;
  }

  private @Nullable T next() throws IOException {
    ObjectNode row = rows.next();
    if (row == null) {
      return null;
    }
    T event = mapping.apply(new RecordedRow(row, rows.line(), binder));
    if (event == null) {
      throw new Refusal("the row was mapped to null.");
    }
    return event;
  }

  static RecordingException failure(String row, String file, Exception cause) {
    // Text is decoded ahead of the parser, so the current line is not where the bad bytes are.
    if (cause instanceof CharacterCodingException) {
      return new RecordingException(
          file
              + " is not UTF-8 text. Save it as UTF-8. If it is packed with gzip, end its name in .gz.",
          cause);
    } else if (cause instanceof ZipException || cause instanceof EOFException) {
      return new RecordingException(file + " is not a whole gzip file: " + cause, cause);
    } else if (cause instanceof Refusal) {
      return new RecordingException(row + ": " + cause.getMessage(), null);
    } else if (cause instanceof JsonProcessingException syntax) {
      return new RecordingException(row + ": " + syntax.getOriginalMessage(), null);
    }
    return new RecordingException(row + ": " + cause, cause);
  }
}
