package io.github.flinkverify.spark.internal.query;

import io.github.flinkverify.spark.internal.spark.InternalRows;
import io.github.flinkverify.spark.internal.spark.Stores;
import io.github.flinkverify.spi.observation.StateHistory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** One state of one operator between two batches. Each call reads its stores anew. */
public final class StateReader {

  private final String operator;
  private final NamedState holding;
  private final Stores.Address address;

  StateReader(String operator, NamedState holding, Stores.Address address) {
    this.operator = operator;
    this.holding = holding;
    this.address = address;
  }

  public String operator() {
    return operator;
  }

  public String name() {
    return holding.name();
  }

  public StateHistory.Size size() {
    return sizeOf(entry -> true);
  }

  /** What neither the watermark nor a pending timeout will release. */
  StateHistory.Size unreleased() {
    return holding.expires()
        ? StateHistory.Size.ZERO
        : sizeOf(entry -> !holding.timed() || !entry.awaitsTimeout());
  }

  private StateHistory.Size sizeOf(Predicate<Stores.Entry> counted) {
    long[] keys = {0};
    long[] entries = {0};
    long[] bytes = {0};
    Stores.scan(
        address,
        entry -> {
          if (!counted.test(entry)) {
            return;
          }
          boolean first =
              !holding.indexed() || entry.key().getLong(entry.key().numFields() - 1) == 0;
          keys[0] += first ? 1 : 0;
          entries[0]++;
          bytes[0] += entry.key().getSizeInBytes() + entry.value().getSizeInBytes();
        });
    return new StateHistory.Size(keys[0], entries[0], bytes[0]);
  }

  void forEach(Consumer<Stores.Entry> entries) {
    Stores.scan(address, entries);
  }

  /** A digest of the keys, whatever their partition. */
  public long keyDigest() {
    long[] digest = {0};
    Stores.scan(address, entry -> digest[0] += InternalRows.digest(entry.key()));
    return digest[0];
  }

  /** The values under each key. */
  public Map<Row, List<Row>> contents() {
    Map<Row, List<Row>> contents = new LinkedHashMap<>();
    Stores.scan(
        address,
        entry ->
            contents
                .computeIfAbsent(key(entry), key -> new ArrayList<>())
                .add(InternalRows.decode(entry.value().copy(), entry.valueSchema())));
    return contents;
  }

  private Row key(Stores.Entry entry) {
    Row key = InternalRows.decode(entry.key().copy(), entry.keySchema());
    return holding.indexed()
        ? RowFactory.create(IntStream.range(0, key.length() - 1).mapToObj(key::get).toArray())
        : key;
  }
}
