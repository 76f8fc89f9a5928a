package io.github.flinkverify.datastream.internal.flink;

import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.state.RegisteredKeyValueStateBackendMetaInfo;
import org.apache.flink.runtime.state.RegisteredStateMetaInfoBase;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/** The states of a ForSt backend, which writes no savepoint that they could be read from. */
public final class ForStTables {

  private static final FlinkClass ASYNC =
      forSt("org.apache.flink.state.forst.ForStKeyedStateBackend");
  private static final FlinkClass BACKEND =
      ASYNC.or(forSt("org.apache.flink.state.forst.sync.ForStSyncKeyedStateBackend"));
  static final FlinkField<Map<String, Object>> ASYNC_STATES = ASYNC.field("keyValueStatesByName");
  private static final FlinkField<Object> DATABASE = BACKEND.field("db");
  private static final FlinkField<Integer> PREFIX = BACKEND.field("keyGroupPrefixBytes");
  private static final FlinkField<Map<String, Object>> TABLES = BACKEND.field("kvStateInformation");
  private static final FlinkClass TABLE =
      forSt("org.apache.flink.state.forst.ForStOperationUtils$ForStKvStateInfo");
  private static final FlinkField<Object> HANDLE = TABLE.field("columnFamilyHandle");
  private static final FlinkField<RegisteredStateMetaInfoBase> DESCRIPTION =
      TABLE.field("metaInfo");
  private static final FlinkClass KEYED_STATE =
      FlinkClass.of(RegisteredKeyValueStateBackendMetaInfo.class)
          .or(forSt("org.apache.flink.runtime.state.v2.RegisteredKeyValueStateBackendMetaInfo"));
  private static final FlinkMethod<TypeSerializer<Object>> NAMESPACES =
      KEYED_STATE.method("getNamespaceSerializer", 0);
  private static final FlinkMethod<TypeSerializer<Object>> VALUES =
      KEYED_STATE.method("getStateSerializer", 0);
  private static final FlinkMethod<AutoCloseable> ITERATOR =
      forSt("org.forstdb.RocksDB").method("newIterator", forSt("org.forstdb.ColumnFamilyHandle"));
  private static final FlinkClass CURSOR = forSt("org.forstdb.RocksIterator");
  private static final FlinkMethod<Object> FIRST = CURSOR.method("seekToFirst", 0);
  private static final FlinkMethod<Boolean> IS_VALID = CURSOR.method("isValid", 0);
  private static final FlinkMethod<Object> NEXT = CURSOR.method("next", 0);
  private static final FlinkMethod<Object> THROW_IF_FAILED = CURSOR.method("status", 0);
  private static final FlinkMethod<byte[]> KEY = CURSOR.method("key", 0);
  private static final FlinkMethod<byte[]> VALUE = CURSOR.method("value", 0);

  private ForStTables() {}

  /** Hears of stored entries. The key begins with its key group. */
  public interface Visitor {
    void entry(byte[] key, byte[] value) throws IOException;
  }

  /** One keyed state. */
  public static final class Table {
    private final Object backend;
    private final Object table;

    private Table(Object backend, Object table) {
      this.backend = backend;
      this.table = table;
    }

    public boolean isWindowed() {
      return !VoidNamespaceSerializer.INSTANCE.equals(NAMESPACES.call(DESCRIPTION.get(table)));
    }

    public TypeSerializer<Object> values() {
      return VALUES.call(DESCRIPTION.get(table));
    }

    public void forEach(Visitor visitor) throws Exception {
      try (AutoCloseable cursor = ITERATOR.call(DATABASE.get(backend), HANDLE.get(table))) {
        for (FIRST.call(cursor); IS_VALID.call(cursor); NEXT.call(cursor)) {
          visitor.entry(KEY.call(cursor), VALUE.call(cursor));
        }
        THROW_IF_FAILED.call(cursor);
      }
    }
  }

  /** Whether an operator keeps its keyed state in ForSt, through either API. */
  public static boolean hold(Object operator) {
    return BACKEND.isInstance(States.storage(operator));
  }

  /**
   * Leaves the closing of an asynchronous backend to its operator, as with every other backend. A
   * cancellation would free it from another thread, and a look at it would then crash the JVM.
   *
   * @throws CancelTaskException if that has happened already
   */
  public static void keepOpen(Object operator, StreamTask<?, ?> task) {
    if (States.storage(operator) instanceof Closeable backend
        && ASYNC.isInstance(backend)
        && !task.getCancelables().unregisterCloseable(backend)) {
      throw new CancelTaskException("The task was cancelled as it opened.");
    }
  }

  /** The keyed states by name, without the timers. It is empty on any other backend. */
  public static Map<String, Table> of(Object operator) {
    Map<String, Table> tables = new TreeMap<>();
    Object backend = States.storage(operator);
    if (backend != null && BACKEND.isInstance(backend)) {
      TABLES
          .get(backend)
          .forEach((name, table) -> {
            if (KEYED_STATE.isInstance(DESCRIPTION.get(table))) {
              tables.put(name, new Table(backend, table));
            }
          });
    }
    return tables;
  }

  /** How many bytes of each key are its key group. */
  public static int keyPrefix(Object operator) {
    return PREFIX.get(States.storage(operator));
  }

  private static FlinkClass forSt(String name) {
    return FlinkClass.named(name)
        .since("2.0")
        .inLibraryOf("org.apache.flink.state.forst.ForStStateBackend");
  }
}
