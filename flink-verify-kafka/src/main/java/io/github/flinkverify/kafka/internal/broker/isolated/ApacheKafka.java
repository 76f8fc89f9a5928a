package io.github.flinkverify.kafka.internal.broker.isolated;

import io.github.flinkverify.kafka.internal.broker.Client;
import io.github.flinkverify.kafka.internal.broker.Distribution;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * One KRaft node on loopback. It uses the server's own classes, because Kafka has no public API for
 * embedding, and its test kit listens on every interface.
 */
public final class ApacheKafka implements Distribution {

  private static final String LOOPBACK = "127.0.0.1";

  private final Map<String, KafkaRaftServer> servers = new ConcurrentHashMap<>();

  @Override
  public String startBroker(Path folder) {
    // A broker in trouble would otherwise end the test JVM.
    Exit.Procedure refuse =
        (status, message) -> {
          throw new IllegalStateException("The Kafka broker gave up: " + message);
        };
    Exit.setExitProcedure(refuse);
    Exit.setHaltProcedure(refuse);
    format(folder);
    String clients;
    String controller;
    try (ServerSocket first = freePort();
        ServerSocket second = freePort()) {
      clients = LOOPBACK + ":" + first.getLocalPort();
      controller = LOOPBACK + ":" + second.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    KafkaRaftServer starting =
        new KafkaRaftServer(
            KafkaConfig.fromProps(settings(folder, clients, controller), false), Time.SYSTEM);
    servers.put(clients, starting);
    starting.startup();
    return clients;
  }

  @Override
  public void stopBroker(String address) {
    KafkaRaftServer running = servers.remove(address);
    if (running != null) {
      running.shutdown();
    }
  }

  @Override
  public void stopBrokers() {
    servers.keySet().forEach(this::stopBroker);
  }

  @Override
  public Client connect(Map<String, String> properties) {
    return new ApacheClient(properties);
  }

  @SuppressWarnings("AddressSelection") // A literal address has only one answer.
  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK));
  }

  private static void format(Path folder) {
    try {
      new Formatter()
          .setPrintStream(
              new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
          .setNodeId(1)
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName("CONTROLLER")
          .addDirectory(folder.toString())
          .setMetadataLogDirectory(folder.toString())
          .run();
    } catch (Exception e) {
      throw new IllegalStateException(folder + " cannot be formatted for Kafka.", e);
    }
  }

  private static Properties settings(Path folder, String clients, String controller) {
    Properties all = new Properties();
    all.put("process.roles", "broker,controller");
    all.put("node.id", "1");
    all.put("log.dirs", folder.toString());
    all.put("listeners", "PLAINTEXT://" + clients + ",CONTROLLER://" + controller);
    all.put("controller.listener.names", "CONTROLLER");
    all.put("controller.quorum.voters", "1@" + controller);
    // A late write from one test must not bring back a topic for the next.
    all.put("auto.create.topics.enable", "false");
    // KafkaSink asks for an hour, and the default limit is 15 minutes.
    all.put("transaction.max.timeout.ms", String.valueOf(Integer.MAX_VALUE));
    // Recorded events can be dated years ahead.
    all.put("log.message.timestamp.after.max.ms", String.valueOf(Long.MAX_VALUE));
    // A breakpoint or a busy machine must not make the node fence itself.
    all.put("broker.session.timeout.ms", "86400000");

    // The rest keeps one node small, and quick to start and stop.
    for (String internal : new String[] {"offsets.topic", "transaction.state.log"}) {
      all.put(internal + ".replication.factor", "1");
      all.put(internal + ".num.partitions", "1");
    }
    all.put("transaction.state.log.min.isr", "1");
    all.put("group.initial.rebalance.delay.ms", "0");
    all.put("controlled.shutdown.enable", "false");
    all.put("controller.quorum.append.linger.ms", "0");
    all.put("log.cleaner.dedupe.buffer.size", "2097152");
    all.put("log.index.size.max.bytes", "262144");
    all.put("log.segment.delete.delay.ms", "1000");
    all.put("num.network.threads", "2");
    all.put("num.io.threads", "3");
    all.put("background.threads", "2");
    return all;
  }
}
