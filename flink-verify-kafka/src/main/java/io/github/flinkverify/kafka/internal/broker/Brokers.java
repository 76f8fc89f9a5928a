package io.github.flinkverify.kafka.internal.broker;

import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The JVM's shared broker, which starts on first use, and connections to it or to any other. */
public final class Brokers {

  private static @Nullable Brokers shared;

  private final Path folder;
  private final IsolatedLoader loader;
  private final Distribution kafka;
  // How many runs use each running broker. Only the current one is given to new runs.
  private final Map<String, Integer> users = new ConcurrentHashMap<>();
  private @Nullable String current;

  private Brokers() throws IOException {
    folder = Files.createTempDirectory("flink-verify-kafka");
    loader = new IsolatedLoader(folder);
    kafka = loader.distribution();
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "flink-verify-kafka-shutdown"));
  }

  public static synchronized Brokers shared() {
    if (shared == null) {
      try {
        shared = new Brokers();
      } catch (IOException e) {
        throw new SetupException("Kafka cannot be unpacked into a temporary folder: " + e, e);
      }
    }
    return shared;
  }

  /** Whether an address is that of a broker in this JVM. Asking starts none. */
  public static synchronized boolean isEmbedded(@Nullable String servers) {
    return shared != null && servers != null && shared.users.containsKey(servers);
  }

  /** The address of the broker in this JVM, which runs at least until it is released. */
  public synchronized String embedded() {
    if (current == null) {
      try {
        current = kafka.startBroker(Files.createTempDirectory(folder, "data"));
      } catch (IOException | RuntimeException e) {
        throw new SetupException("The Kafka broker did not start: " + e, e);
      }
    }
    users.merge(current, 1, Integer::sum);
    return current;
  }

  /**
   * Ends one use of an {@link #embedded} broker.
   *
   * @param replace whether later runs need a new broker. This one then stops after its last use.
   */
  public synchronized void release(String address, boolean replace) {
    if (replace && address.equals(current)) {
      current = null;
    }
    if (users.merge(address, -1, Integer::sum) == 0 && !address.equals(current)) {
      users.remove(address);
      kafka.stopBroker(address);
    }
  }

  /** Connects with Kafka's client properties. */
  public Client connect(Map<String, String> properties) {
    return loader.inside(Client.class, kafka.connect(properties));
  }

  private void stop() {
    kafka.stopBrokers();
    try {
      loader.close();
      Folders.tryToDelete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
