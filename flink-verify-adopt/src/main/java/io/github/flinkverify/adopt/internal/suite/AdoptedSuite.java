package io.github.flinkverify.adopt.internal.suite;

import io.github.flinkverify.adopt.internal.accepted.AcceptedFindings;
import io.github.flinkverify.adopt.internal.flink.Hooks;
import io.github.flinkverify.adopt.internal.flink.Patches;
import io.github.flinkverify.adopt.internal.watch.Switchboard;
import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import io.github.flinkverify.internal.fork.Suite;
import io.github.flinkverify.spi.Settings;
import java.util.Optional;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** All of a project's tests, of whatever framework, with their Flink jobs under the checks. */
public final class AdoptedSuite implements Suite {

  @Override
  public void prepare() {
    FlinkVersion.require();
    Patches.install();
    // Discovery runs code of the tests too, such as that which makes their parameters.
    listen();
  }

  @Override
  public void narrow(LauncherDiscoveryRequestBuilder request) {}

  @Override
  public void run(Launcher launcher, TestPlan plan, Listener results) {
    AcceptedFindings accepted = AcceptedFindings.load(System.getProperties());
    launcher.execute(plan, new FirstPass(launcher, plan, listen(), accepted, results));
  }

  private static Settings listen() {
    Settings settings = Settings.load(name -> Optional.empty());
    Hooks.listen(new Switchboard(settings));
    return settings;
  }
}
