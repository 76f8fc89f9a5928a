package io.github.flinkverify.spark;

import io.github.flinkverify.spark.internal.query.StateReader;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** A copy of one state, over all its partitions, in the rows that Spark stores it in. */
public final class State {

  private final StateHistory.Size size;
  private final Map<Row, List<Row>> contents;

  State(StateReader view) {
    this.size = view.size();
    this.contents = view.contents();
  }

  /** One for each key, but in a join one for each row. */
  public long entries() {
    return size.entries();
  }

  /** The size of the keys and values, before compression. */
  public long bytes() {
    return size.bytes();
  }

  /** The keys, in no set order. */
  public Set<Row> keys() {
    return Collections.unmodifiableSet(contents.keySet());
  }

  /** What is held under a key, given by its columns: at most one row, except in a join. */
  public List<Row> values(Object... key) {
    return List.copyOf(contents.getOrDefault(RowFactory.create(key), List.of()));
  }
}
