package io.github.flinkverify.datastream.internal.flink;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.apache.flink.runtime.state.StateBackend;

/**
 * Sets the options of a RocksDB backend. The interface for that moved to another package in 2.0.
 */
public final class RocksDbOptions {

  /** The option that names the folder in which each database gets a folder of its own. */
  public static final String FOLDER = "state.backend.rocksdb.localdir";

  private static final String LIBRARY =
      "org.apache.flink.contrib.streaming.state.EmbeddedRocksDBStateBackend";
  private static final FlinkClass FACTORY =
      FlinkClass.moved(
              "contrib.streaming.state.RocksDBOptionsFactory",
              "2.0",
              "state.rocksdb.RocksDBOptionsFactory")
          .inLibraryOf(LIBRARY);
  private static final FlinkMethod<Object> SET_OPTIONS =
      FlinkClass.moved(
              "contrib.streaming.state.EmbeddedRocksDBStateBackend",
              "2.0",
              "state.rocksdb.EmbeddedRocksDBStateBackend")
          .inLibraryOf(LIBRARY)
          .method("setRocksDBOptions", 1);

  private RocksDbOptions() {}

  /**
   * A value for {@link #FOLDER}. RocksDB opens no folder of over 247 characters on Windows, and
   * Flink's name for a database takes about 150, which leaves no room for a task manager's folder.
   */
  public static String shortFolder() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath().toString();
  }

  /** Has each database's options pass through an action, with the resources to close after it. */
  @SuppressWarnings("unchecked")
  public static void tune(
      StateBackend backend, BiConsumer<Object, Collection<AutoCloseable>> action) {
    Class<?> factory = FACTORY.type();
    InvocationHandler tuning =
        (proxy, method, arguments) -> {
          if (method.getName().equals("createDBOptions")) {
            action.accept(arguments[0], (Collection<AutoCloseable>) arguments[1]);
          }
          return method.getName().equals("toString") ? "flink-verify" : arguments[0];
        };
    SET_OPTIONS.call(
        backend,
        Proxy.newProxyInstance(factory.getClassLoader(), new Class<?>[] {factory}, tuning));
  }
}
