package io.github.flinkverify.adopt.internal.suite;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.adopt.internal.flink.FlinkHooks;
import io.github.flinkverify.adopt.internal.flink.FlinkPatches;
import io.github.flinkverify.adopt.internal.flink.HarnessHooks;
import io.github.flinkverify.adopt.internal.harness.HarnessLogs;
import io.github.flinkverify.adopt.internal.junit4.JUnit4Patch;
import io.github.flinkverify.adopt.internal.watch.JobRouter;
import io.github.flinkverify.adopt.internal.watch.RunningTests;
import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import io.github.flinkverify.internal.accepted.AcceptedFindings;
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
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** All of a project's tests, of whatever framework, with their Flink jobs under the checks. */
public final class AdoptedSuite implements Suite {
  private static final HarnessLogs HARNESSES = new HarnessLogs();

  // Tests are discovered by one suite, and may be run by another.

  private static volatile @Nullable AdoptedTests tests;

  @Override
  public void prepare() {
    FlinkVersion.require();
    FlinkPatches.install();
    HarnessHooks.listen(HARNESSES);
    JUnit4Patch.install();
    // Discovery runs code of the tests too, such as that which makes their parameters.
    listen(Settings.load(name -> Optional.empty()));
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
    Settings settings = Settings.load(name -> Optional.empty());
    RunningTests running = listen(settings);
    AdoptedTests adopted =
        new AdoptedTests(
            settings, AcceptedFindings.load(System.getProperties()), running, HARNESSES);
    tests = adopted;
    JUnit4Patch.driveWith(() -> running.current().getUniqueId(), adopted::run);
    launcher.execute(plan, new InOrder(running, results));
  }

  private static RunningTests listen(Settings settings) {
    RunningTests running = new RunningTests(settings);
    FlinkHooks.listen(new JobRouter(settings, running));
    return running;
  }

  /** A verdict must come before its result, and launchers differ in whom they tell first. */
  private record InOrder(RunningTests running, TestExecutionListener results)
      implements TestExecutionListener {
    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
      results.executionSkipped(test, reason);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
      running.executionStarted(test);
      results.executionStarted(test);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      running.executionFinished(test, result);
      results.executionFinished(test, result);
    }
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
