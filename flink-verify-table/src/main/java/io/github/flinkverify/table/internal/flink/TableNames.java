package io.github.flinkverify.table.internal.flink;

import io.github.flinkverify.datastream.internal.flink.FlinkNames;
import java.util.List;

/** Has this module's names resolved at start-up, with the others. */
public final class TableNames implements FlinkNames.Extension {

  @Override
  public List<Class<?>> declaring() {
    return List.of(
        Drops.class,
        Slices.class,
        Planned.class,
        PushedWatermarks.class,
        SqlKinds.class,
        TimeColumns.class);
  }
}
