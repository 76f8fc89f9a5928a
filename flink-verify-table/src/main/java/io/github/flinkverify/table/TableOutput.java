package io.github.flinkverify.table;

import io.github.flinkverify.table.internal.script.ScriptedTableOutput;
import java.util.List;
import org.apache.flink.types.Row;

/** The results of an {@code INSERT} or a query. Their fields can be read by position or by name. */
public final class TableOutput {

  private final ScriptedTableOutput drain;

  TableOutput(ScriptedTableOutput drain) {
    this.drain = drain;
  }

  /**
   * Removes and returns the changes since the last take. A table with a primary key gets no {@code
   * UPDATE_BEFORE}.
   */
  public List<Row> takeChangelog() {
    return drain.take();
  }

  /**
   * The table as all changes so far have left it, taken or not. Its rows are {@code INSERT}s, in
   * the order in which they or their keys first came.
   */
  public List<Row> table() {
    return drain.table();
  }
}
