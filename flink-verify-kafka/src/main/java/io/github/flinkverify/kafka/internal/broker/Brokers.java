package io.github.flinkverify.kafka.internal.broker;

import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JVM's one broker, which starts on first use, and connections to it or to any other. */
public final class Brokers {

  private static @Nullable Brokers shared;

  private final Path folder;
  private final IsolatedLoader loader;
  private final Distribution kafka;
  private volatile @Nullable String address;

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

  /** Whether an address is that of the broker in this JVM. Asking does not start it. */
  public static synchronized boolean isEmbedded(@Nullable String servers) {
    return shared != null && servers != null && servers.equals(shared.address);
  }

  /** The address of the broker in this JVM. */
  public synchronized String embedded() {
    if (address == null) {
      try {
        address = kafka.startBroker(Files.createTempDirectory(folder, "data"));
      } catch (IOException | RuntimeException e) {
        throw new SetupException("The Kafka broker did not start: " + e, e);
      }
    }
    return address;
  }

  /** Connects with Kafka's client properties. */
  public Client connect(Map<String, String> properties) {
    return loader.inside(Client.class, kafka.connect(properties));
  }

  private void stop() {
    kafka.stopBroker();
    try {
      loader.close();
      Folders.tryToDelete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
