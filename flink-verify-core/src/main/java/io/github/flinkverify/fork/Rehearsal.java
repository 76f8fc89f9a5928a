package io.github.flinkverify.fork;

import io.github.flinkverify.engine.Engines;
import io.github.flinkverify.engine.Settings;
import java.util.Map;

/** Starts and stops the engines and runs no test, so that the JVM can archive what they load. */
public final class Rehearsal {

  private Rehearsal() {}

  public static void main(String[] arguments) {
    Logs.useSimpleLogger("OFF");
    Engines.all().forEach(engine -> engine.warmUp(Settings.of(Map.of())));
    Engines.shutDown();
    System.exit(0);
  }
}
