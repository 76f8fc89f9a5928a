package io.github.flinkverify.table;

import io.github.flinkverify.table.internal.script.ScriptedTableInput;

/**
 * A table that a script feeds. Its watermarks come from its {@code WATERMARK} clause, which is
 * asked after each row, unless {@link #scriptedWatermarks()} is called.
 */
public final class TableInput extends TableSender {

  TableInput(ScriptedTableInput feed) {
    super(feed, null);
  }

  /** Sets the number of partitions, each with a watermark of its own. It is otherwise one. */
  public TableInput partitions(int count) {
    feed.usePartitions(count);
    return this;
  }

  /** Has the script send the watermarks, as it always does for {@code SOURCE_WATERMARK()}. */
  public TableInput scriptedWatermarks() {
    feed.useScriptedWatermarks();
    return this;
  }

  /** One partition, numbered from 0. Rows sent to the table itself take the partitions in turn. */
  public TableSender partition(int index) {
    return new TableSender(feed, index);
  }
}
