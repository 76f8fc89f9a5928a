package io.github.flinkverify.table.internal.script;

import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/** Converts between a script's rows and the planner's, without moving them to another subtask. */
final class Conversion<F, T> extends RichMapFunction<F, T> {

  private static final long serialVersionUID = 1L;

  private final DataStructureConverter<Object, Object> converter;
  private final boolean inward;

  private Conversion(DataType type, boolean inward) {
    converter = DataStructureConverters.getConverter(type);
    this.inward = inward;
  }

  static DataStream<RowData> toInternal(DataStream<Row> rows, DataType type) {
    return rows.map(
            new Conversion<>(type, true), InternalTypeInfo.<RowData>of(type.getLogicalType()))
        .setParallelism(rows.getParallelism());
  }

  static DataStream<Row> toExternal(DataStream<RowData> rows, DataType type) {
    DataStream<Row> external =
        rows.map(new Conversion<>(type, false), ExternalTypeInfo.<Row>of(type)).name("rows");
    external.getTransformation().setParallelism(rows.getParallelism(), false);
    return external;
  }

  // No form of open() is called by every version.
  @Override
  public void setRuntimeContext(RuntimeContext context) {
    super.setRuntimeContext(context);
    converter.open(context.getUserCodeClassLoader());
  }

  @Override
  @SuppressWarnings("unchecked")
  public T map(F row) {
    return (T) (inward ? converter.toInternal(row) : converter.toExternal(row));
  }
}
