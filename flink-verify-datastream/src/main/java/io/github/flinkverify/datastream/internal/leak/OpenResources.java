package io.github.flinkverify.datastream.internal.leak;

import io.github.flinkverify.datastream.internal.flink.JdkThreads;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import java.lang.reflect.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Channel;
import java.nio.channels.FileChannel;
import java.nio.channels.NetworkChannel;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.slf4j.Logger;

/** The threads, pools and connections that an object can reach and that are still open. */
final class OpenResources {
  private static final int MOST_OBJECTS = 20_000;

  private OpenResources() {}

  /** Those that the user's code holds, however indirectly. */
  static Set<Object> heldBy(Object code) {
    Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> next = new ArrayDeque<>(List.of(code));
    while (!next.isEmpty() && seen.size() < MOST_OBJECTS) {
      Object value = JdkThreads.unwrapped(next.remove());
      if (!seen.add(value)) {
        continue;
      }
      try {
        if (!isResource(value)) {
          parts(value).filter(Objects::nonNull).limit(MOST_OBJECTS).forEach(next::add);
        } else if (isOpen(value)) {
          open.add(value);
        }
      } catch (RuntimeException | SQLException e) {
        // Another thread is changing it. What is shared like that is not one instance's to close.
      }
    }
    return open;
  }

  /** Whether it is a pool that has had no work yet, and so has started no thread. */
  static boolean isUnused(Object resource) {
    return resource instanceof ThreadPoolExecutor pool && pool.getPoolSize() == 0;
  }

  /** Whether a thread, pool or connection is open, and is not one that ends when left idle. */
  static boolean isOpen(Object resource) throws SQLException {
    if (resource instanceof ThreadPoolExecutor pool) {
      return !pool.isShutdown()
          && !pool.allowsCoreThreadTimeOut()
          && (pool.getCorePoolSize() > 0 || !pool.getQueue().isEmpty());
    }
    return (resource instanceof Thread thread && thread.isAlive())
        || (resource instanceof Socket socket && socket.isConnected() && !socket.isClosed())
        || (resource instanceof ServerSocket server && !server.isClosed())
        || (resource instanceof Channel channel && channel.isOpen())
        || (resource instanceof Connection connection && !connection.isClosed());
  }

  /** What a finding calls one. Numbers are left out, so that those of one kind have one name. */
  static String describe(Object resource) {
    if (resource instanceof Thread thread) {
      return "a thread \"" + thread.getName().replaceAll("\\d+", "N") + "\"";
    }
    return resource instanceof ExecutorService
        ? "a thread pool"
        : resource instanceof Connection
            ? "a database connection"
            : resource instanceof FileChannel ? "a file" : "a socket";
  }

  private static boolean isResource(Object value) {
    // A mock answers false to every question, and remembers having been asked.
    boolean mock =
        value.getClass().getName().contains("$MockitoMock$")
            || Proxy.isProxyClass(value.getClass());
    return !mock
        && (value instanceof Thread
            || value instanceof ThreadPoolExecutor
            || value instanceof Socket
            || value instanceof ServerSocket
            || value instanceof NetworkChannel
            || value instanceof FileChannel
            || value instanceof Connection);
  }

  private static Stream<?> parts(Object value) {
    if (value instanceof Object[] array) {
      return Stream.of(array);
    }
    if (value.getClass().getClassLoader() == null) {
      return value instanceof Collection<?> collection
          ? collection.stream()
          : value instanceof Map<?, ?> map
              ? map.values().stream()
              : value instanceof AtomicReference<?> reference
                  ? Stream.ofNullable(reference.get())
                  : Stream.empty();
    }
    boolean beyondIt =
        UserValues.isForeign(value.getClass())
            || value instanceof ClassLoader
            || value instanceof Logger
            || value.getClass().getName().contains("Mockito");
    return beyondIt ? Stream.empty() : JdkThreads.parts(value).stream();
  }
}
