package io.github.flinkverify.kafka.internal.broker;

import java.nio.file.Path;
import java.util.Map;

/** What the isolated copy of Kafka offers. */
public interface Distribution {

  /** Starts a broker with its data in the folder, and gives its address. */
  String startBroker(Path folder);

  /** Stops the broker at an address. */
  void stopBroker(String address);

  /** Stops every broker, also one whose start failed. */
  void stopBrokers();

  /** Connects with Kafka's client properties. */
  Client connect(Map<String, String> properties);
}
