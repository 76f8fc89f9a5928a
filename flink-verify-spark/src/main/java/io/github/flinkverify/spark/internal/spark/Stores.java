package io.github.flinkverify.spark.internal.spark;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.streaming.state.ReadStateStore;
import org.apache.spark.sql.execution.streaming.state.StateStore$;
import org.apache.spark.sql.execution.streaming.state.StateStoreProviderId;
import org.apache.spark.sql.execution.streaming.state.UnsafeRowPair;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * Reads the state stores that are loaded in this JVM. Spark 3.5 has no reader for state, and the
 * sizes in progress reports are estimates that include caches and lump a join's sides together.
 */
public final class Stores {

  private Stores() {}

  /** One entry of a store. Its rows are reused, and so hold only until the next entry. */
  public record Entry(
      UnsafeRow key, StructType keySchema, UnsafeRow value, StructType valueSchema) {

    /** For the state of a group that can have a timeout: whether one is set. It is kept last. */
    public boolean awaitsTimeout() {
      return timeout() != -1;
    }

    /** The time of that timeout. */
    public long timeout() {
      int last = value.numFields() - 1;
      return ((Number) value.get(last, valueSchema.fields()[last].dataType())).longValue();
    }
  }

  /** Names one store of one operator, over all its partitions, as it was before a batch. */
  public record Address(UUID run, long operator, String store, long version) {}

  /**
   * Shows each entry of a store. The query must be between batches.
   *
   * @throws IllegalStateException if the store is not there
   */
  public static void scan(Address address, Consumer<Entry> entries) {
    if (address.version() == 0) {
      return;
    }
    List<Object> providers = providers(address);
    if (providers.isEmpty()) {
      throw new IllegalStateException("Spark has loaded no store named " + address.store());
    }
    for (Object provider : providers) {
      StructType keySchema = (StructType) Reflect.get(provider, "keySchema");
      StructType valueSchema = (StructType) Reflect.get(provider, "valueSchema");
      ReadStateStore store = open(provider, address.version());
      try {
        Iterator<?> pairs =
            (Iterator<?>)
                (Reflect.has(store, "iterator", 0)
                    ? Reflect.call(store, "iterator")
                    : Reflect.call(store, "iterator", "default"));
        while (pairs.hasNext()) {
          UnsafeRowPair pair = (UnsafeRowPair) pairs.next();
          entries.accept(new Entry(pair.key(), keySchema, pair.value(), valueSchema));
        }
      } finally {
        Reflect.call(store, Reflect.has(store, "release", 0) ? "release" : "abort");
      }
    }
  }

  /** Frees every store, which Spark would otherwise hold until its next maintenance. */
  public static void unloadAll() {
    StateStore$.MODULE$.unloadAll();
  }

  private static ReadStateStore open(Object provider, long version) {
    return (ReadStateStore)
        (Reflect.has(provider, "getReadStore", 1)
            ? Reflect.call(provider, "getReadStore", version)
            : Reflect.call(provider, "getReadStore", version, Option.empty()));
  }

  private static List<Object> providers(Address address) {
    List<Object> providers = new ArrayList<>();
    // This is the lock that Spark itself takes.
    synchronized (Reflect.<Object>call(StateStore$.MODULE$, "loadedProviders")) {
      for (Tuple2<?, ?> loaded : Scala.list(StateStore$.MODULE$, "loadedProviders", Tuple2.class)) {
        StateStoreProviderId id = (StateStoreProviderId) loaded._1();
        if (id.queryRunId().equals(address.run())
            && id.storeId().operatorId() == address.operator()
            && id.storeId().storeName().equals(address.store())) {
          providers.add(loaded._2());
        }
      }
    }
    return providers;
  }
}
