package io.github.flinkverify.kafka.internal.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkverify.spi.SetupException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Loads Kafka from the jars packed in ours, and sees nothing of the user's classpath. The broker
 * needs its own version of kafka-clients, Scala and Jackson, and relocating them breaks Kafka.
 */
final class IsolatedLoader extends URLClassLoader {

  private static final String JARS = "META-INF/flink-verify-kafka/";
  private static final String SHARED = IsolatedLoader.class.getPackageName() + ".";
  private static final String ISOLATED = SHARED + "isolated.";
  private static final ClassLoader OUTER = IsolatedLoader.class.getClassLoader();

  static {
    registerAsParallelCapable();
  }

  /** Unpacks the jars into the folder, since the JDK loads no jar from inside another. */
  IsolatedLoader(Path folder) throws IOException {
    super("flink-verify-kafka", new URL[0], ClassLoader.getPlatformClassLoader());
    for (String listed : new String(resource(JARS + "jars.txt"), UTF_8).strip().split(",", -1)) {
      String name = listed.substring(listed.lastIndexOf('/') + 1);
      addURL(Files.write(folder.resolve(name), resource(JARS + name)).toUri().toURL());
    }
  }

  Distribution distribution() {
    try {
      // By name, because naming the class in code would load it outside.
      Object kafka = loadClass(ISOLATED + "ApacheKafka").getConstructor().newInstance();
      return inside(Distribution.class, kafka);
    } catch (ReflectiveOperationException e) {
      throw new SetupException("The Kafka inside flink-verify-kafka cannot be loaded: " + e, e);
    }
  }

  /** Kafka loads plug-ins by the thread's class loader, and its threads inherit that one. */
  <T> T inside(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            OUTER,
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Thread thread = Thread.currentThread();
              ClassLoader before = thread.getContextClassLoader();
              thread.setContextClassLoader(this);
              try {
                return method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              } finally {
                thread.setContextClassLoader(before);
              }
            }));
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (!name.startsWith(ISOLATED)) {
      return name.startsWith(SHARED) ? OUTER.loadClass(name) : super.findClass(name);
    }
    try {
      byte[] code = resource(name.replace('.', '/') + ".class");
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream bytes = OUTER.getResourceAsStream(name)) {
      if (bytes == null) {
        throw new FileNotFoundException(name);
      }
      return bytes.readAllBytes();
    }
  }
}
