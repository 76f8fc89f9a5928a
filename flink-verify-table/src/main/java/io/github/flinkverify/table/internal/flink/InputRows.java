package io.github.flinkverify.table.internal.flink;

import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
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

  private final StreamOperator<?> operator;
  private final int input;
  private final RowDataSerializer serializer;

  private final ClassLoader loader;

  public InputRows(Object operator, int input, StreamConfig config, ClassLoader loader) {
    this.operator = (StreamOperator<?>) operator;
    this.input = input;
    this.loader = loader;
    serializer = (RowDataSerializer) config.<RowData>getTypeSerializerIn(input, loader);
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
    if (operator instanceof MultipleInputStreamOperator<?> several) {
      @SuppressWarnings("unchecked")
      Input<Object> own = several.getInputs().get(input);
      own.setKeyContextElement(record);
    } else if (input == 0) {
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
        RowType type = RowType.of((LogicalType[]) Planned.COLUMN_TYPES.get(serializer));
        DataStructureConverter<Object, Object> converter =
            DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(type));
        converter.open(loader);
        return String.valueOf(converter.toExternal(row));
      }
    };
  }
}
