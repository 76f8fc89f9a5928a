package io.github.flinkverify.table.internal.script;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/** A table that a job looks rows up in. It stands outside the job, as a database does. */
final class Lookups {

  // Functions are serialized, and find their way back by an id.
  private static final Map<UUID, Lookups> LIVE = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();
  private final FinalTable contents;
  private final DataType type;
  private final Map<List<Integer>, Map<Row, List<Row>>> indexes = new HashMap<>();

  Lookups(FinalTable contents, DataType type) {
    this.contents = contents;
    this.type = type;
    LIVE.put(id, this);
  }

  synchronized void apply(Row change) {
    contents.apply(change);
    indexes.clear();
  }

  LookupFunction by(List<Integer> columns) {
    DataType key = DataTypes.ROW(columns.stream().map(DataType.getFields(type)::get).toList());
    return new Find(
        id,
        columns,
        DataStructureConverters.getConverter(key),
        DataStructureConverters.getConverter(type));
  }

  void close() {
    LIVE.remove(id);
  }

  private synchronized List<Row> find(List<Integer> columns, Row key) {
    return indexes
        .computeIfAbsent(
            columns,
            any ->
                contents.rows().stream()
                    .collect(
                        Collectors.groupingBy(
                            row -> Row.of(columns.stream().map(row::getField).toArray()))))
        .getOrDefault(key, List.of());
  }

  /** It is public for the planner's generated code. */
  public static final class Find extends LookupFunction {

    private static final long serialVersionUID = 1L;

    private final UUID table;
    private final List<Integer> columns;
    private final DataStructureConverter<Object, Object> keys;
    private final DataStructureConverter<Object, Object> rows;

    private Find(
        UUID table,
        List<Integer> columns,
        DataStructureConverter<Object, Object> keys,
        DataStructureConverter<Object, Object> rows) {
      this.table = table;
      this.columns = columns;
      this.keys = keys;
      this.rows = rows;
    }

    @Override
    public void open(FunctionContext context) {
      keys.open(context.getUserCodeClassLoader());
      rows.open(context.getUserCodeClassLoader());
    }

    @Override
    public Collection<RowData> lookup(RowData key) {
      Row named = (Row) keys.toExternal(key);
      Row values = Row.of(IntStream.range(0, named.getArity()).mapToObj(named::getField).toArray());
      return requireNonNull(LIVE.get(table)).find(columns, values).stream()
          .map(row -> (RowData) rows.toInternal(row))
          .toList();
    }
  }
}
