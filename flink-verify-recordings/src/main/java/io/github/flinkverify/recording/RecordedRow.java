package io.github.flinkverify.recording;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a recording, for {@link Recording#map}. A name finds its column whatever the case,
 * spaces, hyphens and underscores of either. Asking for a column that the row lacks is an error.
 */
public final class RecordedRow {

  private final JsonNode values;
  private final long line;
  private final Binder binder;

  RecordedRow(JsonNode values, long line, Binder binder) {
    this.values = values;
    this.line = line;
    this.binder = binder;
  }

  /** The line of the file on which the row starts, from 1. */
  public long line() {
    return line;
  }

  /** The row's column names, as the file has them. */
  public List<String> columns() {
    return ColumnNames.of(values);
  }

  public boolean has(String column) {
    return binder.names().find(values, column) != null;
  }

  /** A column's text: null for JSON's null, and JSON for an object or array. */
  public @Nullable String text(String column) {
    return textOf(value(column));
  }

  /** A column as a type. An empty value gives null, and is an error if the type is primitive. */
  public <V> @Nullable V get(String column, Class<V> type) {
    return binder.bind(value(column), type, binder.names().spelling(values, column));
  }

  /** The whole row as a record or POJO. */
  public <V> V as(Class<V> type) {
    return requireNonNull(binder.bind(values, type, null));
  }

  /** Each column's {@link #text}, in the file's order. */
  public Map<String, @Nullable String> asMap() {
    Map<String, @Nullable String> texts = new LinkedHashMap<>();
    values.properties().forEach(column -> texts.put(column.getKey(), textOf(column.getValue())));
    return Collections.unmodifiableMap(texts);
  }

  @Override
  public String toString() {
    return asMap().toString();
  }

  private JsonNode value(String column) {
    JsonNode value = binder.names().find(values, column);
    if (value == null) {
      throw ColumnNames.missing(values, column);
    }
    return value;
  }

  private static @Nullable String textOf(JsonNode value) {
    if (value.isNull()) {
      return null;
    }
    return value.isContainerNode() ? value.toString() : value.asText();
  }
}
