package io.github.flinkverify.table.internal.script;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** The rows that a changelog leaves. */
final class FinalTable {

  private final List<Integer> key;
  private final Map<Row, Copies> rows = new LinkedHashMap<>();

  private record Copies(Row row, int count) {}

  /** A table with the primary key at these positions, or with none. */
  FinalTable(List<Integer> key) {
    this.key = key;
  }

  static FinalTable of(ResolvedSchema schema) {
    List<String> physical = DataType.getFieldNames(schema.toPhysicalRowDataType());
    return new FinalTable(
        schema.getPrimaryKey().map(UniqueConstraint::getColumns).orElse(List.of()).stream()
            .map(physical::indexOf)
            .toList());
  }

  void apply(Row change) {
    boolean adds = change.getKind() == RowKind.INSERT || change.getKind() == RowKind.UPDATE_AFTER;
    Row row = Row.copy(change);
    row.setKind(RowKind.INSERT);
    Row identity = key.isEmpty() ? row : Row.of(key.stream().map(row::getField).toArray());
    Copies held = key.isEmpty() ? rows.get(identity) : null;
    int count = (held == null ? 0 : held.count()) + (adds ? 1 : -1);
    // Without a key a count may go below zero, since parallel writers keep no common order.
    if (count == 0 || (count < 0 && !key.isEmpty())) {
      rows.remove(identity);
    } else {
      rows.put(identity, new Copies(row, count));
    }
  }

  List<Row> rows() {
    return rows.values().stream()
        .flatMap(
            held -> Stream.generate(() -> Row.copy(held.row())).limit(Math.max(0, held.count())))
        .toList();
  }
}
