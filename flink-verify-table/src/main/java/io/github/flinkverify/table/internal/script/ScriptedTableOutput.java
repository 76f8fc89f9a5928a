package io.github.flinkverify.table.internal.script;

import io.github.flinkverify.datastream.Output;
import io.github.flinkverify.datastream.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;

/** The changes that a scripted job has made to one table. */
public final class ScriptedTableOutput {

  private final Session session;
  private final String name;
  private final FinalTable table;
  private final List<Output<Row>> writers = new ArrayList<>();
  private final List<Row> untaken = new ArrayList<>();

  ScriptedTableOutput(Session session, String name, FinalTable table) {
    this.session = session;
    this.name = name;
    this.table = table;
  }

  public List<Row> take() {
    gather();
    List<Row> taken = List.copyOf(untaken);
    untaken.clear();
    return taken;
  }

  public List<Row> table() {
    gather();
    return table.rows();
  }

  void add(DataStream<Row> changes) {
    Pipeline pipeline = session.pipeline();
    // The planner hands a sink a stream of a stand-in environment.
    writers.add(
        pipeline.output(
            name, new DataStream<>(pipeline.environment(), changes.getTransformation())));
  }

  void gatherIfShared() {
    if (writers.size() > 1) {
      gather();
    }
  }

  private void gather() {
    session.planned();
    if (writers.isEmpty()) {
      throw new IllegalStateException("Nothing in the job writes table " + name + ".");
    }
    for (Output<Row> writer : writers) {
      List<Row> changes = writer.take();
      changes.forEach(table::apply);
      untaken.addAll(changes);
    }
  }
}
