package io.github.flinkverify.table.internal.script;

import io.github.flinkverify.spi.text.Words;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Turns what a test wrote for a value into the Java type of its column, and never rounds it. */
final class Cells {

  private static final Map<Class<?>, Function<BigDecimal, Object>> NUMBERS =
      Map.of(
          Byte.class, BigDecimal::byteValueExact,
          Short.class, BigDecimal::shortValueExact,
          Integer.class, BigDecimal::intValueExact,
          Long.class, BigDecimal::longValueExact,
          Float.class, BigDecimal::floatValue,
          Double.class, BigDecimal::doubleValue);
  private static final Map<Class<?>, Function<String, Object>> TIMES =
      Map.of(
          Instant.class, Instant::parse,
          LocalDateTime.class, LocalDateTime::parse,
          LocalDate.class, LocalDate::parse,
          LocalTime.class, LocalTime::parse);

  private Cells() {}

  /** A row of a type, from one whose fields are given by position or by name. */
  static Row row(String place, Row given, DataType type) {
    List<DataTypes.Field> fields = DataType.getFields(type);
    List<String> names = DataType.getFieldNames(type);
    Set<String> named = given.getFieldNames(false);
    if (named == null ? given.getArity() != names.size() : !names.containsAll(named)) {
      throw new IllegalArgumentException(
          place
              + " has the columns "
              + names
              + ", and was given "
              + (named == null ? Words.count(given.getArity(), "value") : named)
              + ".");
    }
    Row row = Row.withPositions(given.getKind(), fields.size());
    for (int i = 0; i < fields.size(); i++) {
      row.setField(
          i,
          cell(
              place + "." + names.get(i),
              named == null ? given.getField(i) : given.getField(names.get(i)),
              fields.get(i).getDataType()));
    }
    return row;
  }

  /** The class in which a recording should hand over a value of a type. */
  static Class<?> recordedAs(DataType type) {
    return type.getChildren().isEmpty() ? type.getConversionClass() : Object.class;
  }

  private static @Nullable Object cell(String place, @Nullable Object value, DataType type) {
    if (value == null && type.getLogicalType().isNullable()) {
      return null;
    }
    try {
      Object cell = value == null ? null : convert(place, value, type);
      if (cell != null) {
        return cell;
      }
    } catch (ArithmeticException | NumberFormatException | DateTimeException e) {
      throw new IllegalArgumentException(refusal(place, value, type), e);
    }
    throw new IllegalArgumentException(refusal(place, value, type));
  }

  private static @Nullable Object convert(String place, Object value, DataType type) {
    Class<?> wanted = type.getConversionClass();
    List<DataType> parts = type.getChildren();
    if (wanted == Row.class && value instanceof Map<?, ?> fields) {
      Row row = Row.withNames();
      DataType.getFieldNames(type).forEach(name -> row.setField(name, fields.get(name)));
      return row(place, row, type);
    }
    if (wanted == Row.class && value instanceof Row row) {
      return row(place, row, type);
    }
    if (wanted.isArray() && !parts.isEmpty() && value instanceof List<?> elements) {
      Object[] empty = (Object[]) Array.newInstance(wanted.getComponentType(), 0);
      return elements.stream()
          .map(element -> cell(place + "[]", element, parts.get(0)))
          .toList()
          .toArray(empty);
    }
    if (parts.size() == 2 && wanted == Map.class && value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> map = new HashMap<>();
      entries.forEach((key, entry) ->
          map.put(cell(place + "[]", key, parts.get(0)), cell(place + "[]", entry, parts.get(1))));
      return map;
    }
    if (type.getLogicalType() instanceof DecimalType decimal && value instanceof Number) {
      BigDecimal number =
          new BigDecimal(value.toString()).setScale(decimal.getScale(), RoundingMode.UNNECESSARY);
      return number.precision() <= decimal.getPrecision() ? number : null;
    }
    if (wanted.isInstance(value)) {
      return value;
    }
    Function<BigDecimal, Object> number = NUMBERS.get(wanted);
    if (number != null && value instanceof Number) {
      return number.apply(new BigDecimal(value.toString()));
    }
    Function<String, Object> time = TIMES.get(wanted);
    return time != null && value instanceof String text ? time.apply(text.replace(' ', 'T')) : null;
  }

  private static String refusal(String place, @Nullable Object value, DataType type) {
    return place
        + " is "
        + type
        + ", which takes a "
        + type.getConversionClass().getSimpleName()
        + ", and cannot hold "
        + (value == null ? "null" : "the " + value.getClass().getSimpleName() + " " + value)
        + ".";
  }
}
