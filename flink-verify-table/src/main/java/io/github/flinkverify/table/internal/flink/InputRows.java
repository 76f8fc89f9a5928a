package io.github.flinkverify.table.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;

/**
 * The rows of one input of an operator. They are binary, and only their serializer has their type.
 */
public final class InputRows {

  private final AbstractStreamOperator<?> operator;
  private final int input;
  private final RowDataSerializer serializer;

  public InputRows(Object operator, int input) {
    this.operator = (AbstractStreamOperator<?>) operator;
    this.input = input;
    serializer = (RowDataSerializer) Planned.inputSerializer(this.operator, input);
  }

  /** The milliseconds in a column that holds an event time or the end of a window. */
  public static long millis(RowData row, int column) {
    return row.getTimestamp(column, 3).getMillisecond();
  }

  /** A copy that outlives the buffer that the row is in. */
  public RowData copy(RowData row) {
    return serializer.copy(row);
  }

  /** Points the operator's state at a row's key, as its task is about to, and returns the key. */
  public Object select(StreamRecord<Object> record) throws Exception {
    if (input == 0) {
      operator.setKeyContextElement1(record);
    } else {
      operator.setKeyContextElement2(record);
    }
    return operator.getCurrentKey();
  }

  /** An object that prints as the row's values. They are not read unless it is printed. */
  public Object readable(Object row) {
    return new Object() {
      @Override
      public String toString() {
        RowType type = RowType.of(Reflect.<LogicalType[]>get(serializer, "types"));
        DataStructureConverter<Object, Object> converter =
            DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(type));
        converter.open(operator.getUserCodeClassloader());
        return String.valueOf(converter.toExternal(row));
      }
    };
  }
}
