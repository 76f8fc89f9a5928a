package io.github.flinkverify.internal.fork;

import io.github.flinkverify.spi.Settings;
import java.util.ServiceLoader;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/**
 * Which of a project's tests the fork runs, and how. They are the pipeline tests, unless {@code
 * flink-verify.adopt} is set. Then an implementation from {@link ServiceLoader} decides, and with
 * none, every test runs.
 */
public interface Suite {

  /** Called once in a JVM, before any class of an engine has been loaded. */
  default void prepare() {}

  /** Adds filters and parameters to a request that already selects the test classes. */
  void narrow(LauncherDiscoveryRequestBuilder request);

  /**
   * Runs the tests. The listener must hear of each test once, after its verdict has been published
   * through {@link io.github.flinkverify.internal.junit.Verdicts}.
   */
  default void run(Launcher launcher, TestPlan plan, TestExecutionListener results) {
    launcher.execute(plan, results);
  }

  /** The suite that this JVM's system properties ask for. */
  static Suite load() {
    return Boolean.getBoolean(Settings.PREFIX + "adopt")
        ? ServiceLoader.load(Suite.class).findFirst().orElse(request -> {})
        : new PipelineSuite();
  }
}
