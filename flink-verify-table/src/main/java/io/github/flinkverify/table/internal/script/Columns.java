package io.github.flinkverify.table.internal.script;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.utils.TypeConversions;

/**
 * The columns that a table's connector reads or writes.
 *
 * @param type the physical columns, and then the metadata columns
 * @param metadata the type of each metadata column, by its key, in their order
 */
record Columns(DataType type, Map<String, DataType> metadata) {

  static Columns read(ResolvedSchema schema) {
    return of(schema, column -> true);
  }

  static Columns written(ResolvedSchema schema) {
    return of(schema, Column::isPersisted);
  }

  private static Columns of(ResolvedSchema schema, Predicate<Column> used) {
    List<DataTypes.Field> fields =
        new ArrayList<>(DataType.getFields(schema.toPhysicalRowDataType()));
    Map<String, DataType> metadata = new LinkedHashMap<>();
    for (Column column : schema.getColumns()) {
      if (column instanceof Column.MetadataColumn own && used.test(own)) {
        fields.add(DataTypes.FIELD(own.getName(), own.getDataType()));
        metadata.put(own.getMetadataKey().orElse(own.getName()), own.getDataType());
      }
    }
    // A plain type, since that of a column can ask for another Java class than its usual one.
    return new Columns(
        TypeConversions.fromLogicalToDataType(DataTypes.ROW(fields).notNull().getLogicalType()),
        metadata);
  }
}
