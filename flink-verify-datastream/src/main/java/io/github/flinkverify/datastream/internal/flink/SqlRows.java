package io.github.flinkverify.datastream.internal.flink;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** SQL's internal rows. A binary one can be read only with the types that its serializer holds. */
public final class SqlRows {
  private static final FlinkClass SERIALIZER = OperatorKinds.SQL_ROWS;
  private static final FlinkField<LogicalType[]> TYPES = SERIALIZER.field("types");
  private static final FlinkMethod<Object> TO_BINARY = SERIALIZER.method("toBinaryRow", 1);

  private SqlRows() {}

  /** A row whose fields are objects, in place of a binary one. Any other record stays as it is. */
  public static Object readable(Object record, TypeSerializer<?> serializer) {
    LogicalType[] types = TYPES.ifIn(serializer);
    return types == null ? record : generic((RowData) record, List.of(types));
  }

  /**
   * A copy of a record as it would come off the network. SQL's operators read a row's time as a
   * number, which only a binary row allows.
   */
  public static Object shipped(Object record, TypeSerializer<Object> serializer) {
    return serializer.copy(
        SERIALIZER.isInstance(serializer) ? TO_BINARY.call(serializer, record) : record);
  }

  static boolean isSqlValue(Object value) {
    return value.getClass().getName().startsWith("org.apache.flink.table.data.");
  }

  static @Nullable RecordParts parts(Object value) {
    if (value instanceof StringData text) {
      return RecordParts.elements(
          List.of(text.toString()), parts -> StringData.fromString((String) parts[0]));
    }
    if (value instanceof TimestampData time) {
      return RecordParts.elements(
          List.of(time.toInstant()), parts -> TimestampData.fromInstant((Instant) parts[0]));
    }
    if (!(value instanceof GenericRowData row)) {
      return null;
    }
    List<@Nullable Object> fields = new ArrayList<>();
    IntStream.range(0, row.getArity()).forEach(i -> fields.add(row.getField(i)));
    return new RecordParts(
        IntStream.range(0, row.getArity()).mapToObj(i -> "f" + i).toList(),
        fields,
        parts -> GenericRowData.ofKind(row.getRowKind(), parts));
  }

  private static Object generic(RowData row, List<LogicalType> types) {
    GenericRowData copy = new GenericRowData(row.getRowKind(), types.size());
    for (int i = 0; i < types.size(); i++) {
      Object field = RowData.createFieldGetter(types.get(i).copy(true), i).getFieldOrNull(row);
      copy.setField(
          i,
          field != null && types.get(i) instanceof RowType nested
              ? generic((RowData) field, nested.getChildren())
              : field);
    }
    return copy;
  }
}
