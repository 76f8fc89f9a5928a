package io.github.flinkverify.spark;

import io.github.flinkverify.internal.script.Transcript;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a query writes. A batch that is replayed after a crash shows here once. */
public final class Output<T> {

  private final String name;
  private final boolean wholeTable;
  private final Transcript transcript;
  private final Map<Long, List<T>> batchesOfThisStep = new LinkedHashMap<>();
  private final List<T> rows = new ArrayList<>();

  Output(String name, boolean wholeTable, Transcript transcript) {
    this.name = name;
    this.wholeTable = wholeTable;
    this.transcript = transcript;
  }

  /**
   * The rows written since the last call, batch by batch, and in no set order within a batch. In
   * complete mode it is the table as it stands.
   */
  public synchronized List<T> take() {
    List<T> taken = Collections.unmodifiableList(new ArrayList<>(rows));
    if (!wholeTable) {
      rows.clear();
    }
    return taken;
  }

  synchronized void write(long batch, List<T> written) {
    batchesOfThisStep.merge(batch, written, (before, again) -> again.isEmpty() ? before : again);
  }

  synchronized void commit() {
    for (List<T> batch : batchesOfThisStep.values()) {
      if (wholeTable) {
        rows.clear();
      }
      rows.addAll(batch);
      transcript.emitted(name, batch);
    }
    batchesOfThisStep.clear();
  }
}
