package io.github.flinkverify.adopt.internal.suite;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.adopt.internal.accepted.AcceptedFindings;
import io.github.flinkverify.adopt.internal.flink.FlinkHooks;
import io.github.flinkverify.adopt.internal.flink.FlinkPatches;
import io.github.flinkverify.adopt.internal.junit4.JUnit4Patch;
import io.github.flinkverify.adopt.internal.watch.JobRouter;
import io.github.flinkverify.adopt.internal.watch.RunningTests;
import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import io.github.flinkverify.internal.fork.Suite;
import io.github.flinkverify.internal.junit.DrivenNode;
import io.github.flinkverify.internal.junit.JupiterTest;
import io.github.flinkverify.internal.junit.PipelineTestFilter;
import io.github.flinkverify.internal.junit.TestDriver;
import io.github.flinkverify.spi.Settings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** All of a project's tests, of whatever framework, with their Flink jobs under the checks. */
public final class AdoptedSuite implements Suite {
  // Each request gets a suite of its own, and the patched classes are the JVM's.
  private static final RunningTests RUNNING = new RunningTests();
  private static volatile @Nullable AdoptedTests tests;

  @Override
  public void prepare() {
    FlinkVersion.require();
    FlinkPatches.install();
    JUnit4Patch.install();
    // Discovery runs code of the tests too, such as that which makes their parameters.
    listen();
  }

  @Override
  public void narrow(LauncherDiscoveryRequestBuilder request) {
    PostDiscoveryFilter driving =
        descriptor -> {
          DrivenNode.install(descriptor, new JupiterDriver());
          return FilterResult.included(null);
        };
    request.filters(driving);
  }

  @Override
  public void run(Launcher launcher, TestPlan plan, TestExecutionListener results) {
    AdoptedTests adopted =
        new AdoptedTests(listen(), AcceptedFindings.load(System.getProperties()), RUNNING);
    tests = adopted;
    JUnit4Patch.driveWith(() -> RUNNING.current().getUniqueId(), adopted::run);
    // The launcher tells the last listener first that a test has finished.
    launcher.execute(plan, results, RUNNING);
  }

  private static Settings listen() {
    Settings settings = Settings.load(name -> Optional.empty());
    FlinkHooks.listen(new JobRouter(settings, RUNNING));
    return settings;
  }

  private static final class JupiterDriver implements TestDriver {
    @Override
    public boolean takes(TestDescriptor test) {
      return !PipelineTestFilter.isPipelineTest(test.getTags(), test.getSource());
    }

    @Override
    public void run(JupiterTest test) throws Throwable {
      requireNonNull(tests).run(test);
    }
  }
}
