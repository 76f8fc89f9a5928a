package io.github.flinkverify.spark.internal.spark;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Converts to and from the rows that Spark runs on, which no public API does without a job. */
public final class InternalRows {

  private InternalRows() {}

  public static <T> List<InternalRow> encode(
      SparkSession session, List<T> events, Encoder<T> encoder) {
    Object relation = session.createDataset(events, encoder).queryExecution().logical();
    return Scala.list(relation, "data", InternalRow.class);
  }

  public static Row decode(InternalRow row, StructType schema) {
    return (Row) CatalystTypeConverters.convertToScala(row, schema);
  }

  /** A row with its column names, such as {@code Row[region=US, amount=25]}. */
  public static String describe(InternalRow row, StructType schema) {
    Row values = decode(row, schema);
    String[] names = schema.fieldNames();
    return IntStream.range(0, names.length)
        .mapToObj(i -> names[i] + "=" + values.get(i))
        .collect(joining(", ", "Row[", "]"));
  }

  /** Some columns of a row, as a value that equals another exactly if theirs do. */
  public static List<@Nullable Object> values(
      InternalRow row, StructType schema, List<Integer> columns) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int column : columns) {
      DataType type = schema.fields()[column].dataType();
      Object value =
          row.isNullAt(column)
              ? null
              : CatalystTypeConverters.convertToScala(row.get(column, type), type);
      values.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
    }
    return values;
  }

  /**
   * How much the collections in a value hold, with each byte of a serialized object as one. A row's
   * own size moves in steps of eight, and with the length of any text in it.
   */
  public static long elements(@Nullable Object value, DataType type) {
    if (value instanceof InternalRow row && type instanceof StructType struct) {
      StructField[] fields = struct.fields();
      return IntStream.range(0, fields.length)
          .filter(i -> !row.isNullAt(i))
          .mapToLong(i -> elements(row.get(i, fields[i].dataType()), fields[i].dataType()))
          .sum();
    } else if (value instanceof ArrayData array && type instanceof ArrayType list) {
      return array.numElements()
          + IntStream.range(0, array.numElements())
              .filter(i -> !array.isNullAt(i))
              .mapToLong(i -> elements(array.get(i, list.elementType()), list.elementType()))
              .sum();
    } else if (value instanceof MapData map && type instanceof MapType entries) {
      return elements(map.valueArray(), DataTypes.createArrayType(entries.valueType()));
    }
    return value instanceof byte[] bytes ? bytes.length : 0;
  }

  /** A row's share of a digest that is summed, and so ignores order. It holds between JVMs. */
  public static long digest(InternalRow row) {
    return row instanceof UnsafeRow ? Integer.toUnsignedLong(row.hashCode()) + 1 : 1;
  }
}
