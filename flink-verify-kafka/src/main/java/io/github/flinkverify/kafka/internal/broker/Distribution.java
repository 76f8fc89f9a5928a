package io.github.flinkverify.kafka.internal.broker;

import java.nio.file.Path;
import java.util.Map;

/** What the isolated copy of Kafka offers. */
public interface Distribution {

  /** Starts the broker with its data in the folder, and gives its address. */
  String startBroker(Path folder);

  /** Stops the broker, if it was started. */
  void stopBroker();

  /** Connects with Kafka's client properties. */
  Client connect(Map<String, String> properties);
}
