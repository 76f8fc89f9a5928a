package io.github.flinkverify.datastream;

import java.util.Map;
import java.util.Properties;

/** Launches a pipeline test under facts of production. */
final class InProduction {
  private InProduction() {}

  /**
   * The facts are names and values by turns. They are system properties, since JUnit cannot list a
   * launcher's parameters.
   */
  static Launched launch(
      Map<String, String> settings, Class<?> fixture, String method, String... facts) {
    Properties before = (Properties) System.getProperties().clone();
    for (int i = 0; i < facts.length; i += 2) {
      System.setProperty("flink-verify.production." + facts[i], facts[i + 1]);
    }
    try {
      return Launched.with(settings, fixture, method);
    } finally {
      System.setProperties(before);
    }
  }
}
