package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.apache.flink.runtime.state.StateBackend;

/**
 * Sets the options of a RocksDB backend. The interface for that moved to another package in 2.0.
 */
public final class RocksDbOptions {

  private RocksDbOptions() {}

  /** Has each database's options pass through an action, with the resources to close after it. */
  @SuppressWarnings("unchecked")
  public static void tune(
      StateBackend backend, BiConsumer<Object, Collection<AutoCloseable>> action) throws Exception {
    Class<?> factory = backend.getClass().getMethod("getRocksDBOptions").getReturnType();
    InvocationHandler tuning =
        (proxy, method, arguments) -> {
          if (method.getName().equals("createDBOptions")) {
            action.accept(arguments[0], (Collection<AutoCloseable>) arguments[1]);
          }
          return method.getName().equals("toString") ? "flink-verify" : arguments[0];
        };
    Reflect.call(
        backend,
        "setRocksDBOptions",
        Proxy.newProxyInstance(factory.getClassLoader(), new Class<?>[] {factory}, tuning));
  }
}
