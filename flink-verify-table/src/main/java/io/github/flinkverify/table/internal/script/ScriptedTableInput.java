package io.github.flinkverify.table.internal.script;

import io.github.flinkverify.datastream.Input;
import io.github.flinkverify.datastream.Sender;
import io.github.flinkverify.recording.RecordedRow;
import io.github.flinkverify.recording.Recording;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** One table that a script feeds. */
public final class ScriptedTableInput {

  private static final Pattern CHANGE_FORMAT =
      Pattern.compile("(debezium|canal|maxwell|ogg|changelog)-.*|.*-cdc");

  private final Session session;
  private final String name;
  private final Columns columns;
  private final ChangelogMode changes;
  private final FinalTable contents;
  private final Set<Integer> ended = new HashSet<>();
  private @Nullable Input<Row> input;
  private @Nullable Lookups lookups;
  private int partitions = 1;
  private boolean scriptedWatermarks;

  ScriptedTableInput(Session session, String name, ResolvedCatalogTable table) {
    this.session = session;
    this.name = name;
    columns = Columns.read(table.getResolvedSchema());
    changes = changes(table.getOptions());
    contents = FinalTable.of(table.getResolvedSchema());
  }

  // The plan depends on which changes a connector brings, and its jar need not be at hand to ask.
  private static ChangelogMode changes(Map<String, String> options) {
    if (options.getOrDefault("connector", "").startsWith("upsert-")) {
      return ChangelogMode.newBuilder()
          .addContainedKind(RowKind.UPDATE_AFTER)
          .addContainedKind(RowKind.DELETE)
          .build();
    }
    return Stream.of("connector", "format", "value.format")
            .anyMatch(option -> CHANGE_FORMAT.matcher(options.getOrDefault(option, "")).matches())
        ? ChangelogMode.all()
        : ChangelogMode.insertOnly();
  }

  public void usePartitions(int count) {
    session.requireUnplanned();
    if (input != null) {
      throw new IllegalStateException(
          "A query on " + name + " has been planned. Set its partitions before that.");
    }
    if (count < 1) {
      throw new IllegalArgumentException(
          "A table needs at least one partition, not " + count + ".");
    }
    partitions = count;
  }

  public void useScriptedWatermarks() {
    session.requireUnplanned();
    scriptedWatermarks = true;
  }

  public void send(@Nullable Integer partition, List<Row> given) {
    List<Row> rows = given.stream().map(row -> Cells.row(name, row, columns.type())).toList();
    if (startScan()) {
      rows.forEach(this::fitKind);
    }
    if (lookups != null) {
      rows.forEach(lookups::apply);
    }
    if (input != null) {
      sender(partition).send(rows.toArray(Row[]::new));
      session.afterStep();
    }
  }

  public void replay(@Nullable Integer partition, Recording<RecordedRow> recording) {
    List<DataTypes.Field> fields = DataType.getFields(columns.type());
    Set<String> neverGiven = new TreeSet<>(DataType.getFieldNames(columns.type()));
    Recording<Row> rows =
        recording.map(recorded -> {
          Row row = Row.withNames();
          for (DataTypes.Field field : fields) {
            if (recorded.has(field.getName())) {
              neverGiven.remove(field.getName());
              row.setField(
                  field.getName(),
                  recorded.get(field.getName(), Cells.recordedAs(field.getDataType())));
            }
          }
          return fitKind(Cells.row(name, row, columns.type()));
        });
    // A first pass, so that a bad file fails before any of it has reached the job.
    long count;
    try (Stream<Row> all = rows.read()) {
      count = all.mapToLong(row -> 1).sum();
    }
    if (count > 0 && !neverGiven.isEmpty()) {
      throw new IllegalArgumentException(
          "No row of "
              + recording
              + " has "
              + neverGiven
              + " for table "
              + name
              + ". If a column is always null, say so in one row.");
    }
    startScan();
    if (lookups != null) {
      try (Stream<Row> all = rows.read()) {
        all.forEach(lookups::apply);
      }
    }
    if (input != null) {
      sender(partition).replay(rows);
      session.afterStep();
    }
  }

  /** Where to send the script's own watermarks. */
  public Sender<Row> scripted(@Nullable Integer partition) {
    startScan();
    if (!scriptedWatermarks) {
      throw new IllegalStateException(
          "Table "
              + name
              + " takes its watermarks from its WATERMARK clause. Insert a later row, or call scriptedWatermarks() before the first step.");
    }
    return sender(partition);
  }

  public void end(@Nullable Integer partition) {
    if (startScan()) {
      sender(partition).end();
      IntStream.range(0, partitions)
          .filter(it -> partition == null || it == partition)
          .forEach(ended::add);
    }
  }

  void endIfOpen() {
    if (input != null && ended.size() < partitions) {
      end(null);
    }
  }

  Columns columns() {
    return columns;
  }

  ChangelogMode changes() {
    return changes;
  }

  boolean isScanned() {
    return input != null;
  }

  void takeSourceWatermarks() {
    scriptedWatermarks = true;
  }

  /** The table's rows, for one of the job's scans of it. */
  DataStream<RowData> scan() {
    if (input == null) {
      input =
          session
              .pipeline()
              .input(name, ExternalTypeInfo.<Row>of(columns.type()))
              .partitions(partitions);
      // The planner copies this parallelism now, long before the script would set it.
      input.stream().getTransformation().setParallelism(partitions);
    }
    return Conversion.toInternal(input.stream(), columns.type());
  }

  /** The table's rows, for a lookup join. */
  Lookups lookups() {
    if (lookups == null) {
      lookups = new Lookups(contents, columns.type());
    }
    return lookups;
  }

  void complete() {
    if (input != null && !scriptedWatermarks) {
      input.jobWatermarks();
    }
  }

  void close() {
    if (lookups != null) {
      lookups.close();
    }
  }

  /** Plans the job, and returns whether it scans the table and does not only look rows up. */
  private boolean startScan() {
    session.planned();
    if (input == null && lookups == null) {
      throw new IllegalStateException("Nothing in the job reads table " + name + ".");
    }
    return input != null;
  }

  private Row fitKind(Row row) {
    if (row.getKind() == RowKind.INSERT && !changes.contains(RowKind.INSERT)) {
      row.setKind(RowKind.UPDATE_AFTER);
    }
    if (!changes.contains(row.getKind())) {
      throw new IllegalArgumentException(
          "The connector of table "
              + name
              + " brings only "
              + changes
              + ", and cannot bring "
              + row
              + ".");
    }
    return row;
  }

  private Sender<Row> sender(@Nullable Integer partition) {
    if (input == null) {
      throw new IllegalStateException(
          "The job only looks rows up in table " + name + ", so it has no watermarks.");
    }
    return partition == null ? input : input.partition(partition);
  }
}
