package io.github.flinkverify.datastream.junit;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** What came of each test of a class that has run in this JVM, in the order in which they ended. */
final class LaunchedClass implements Verdicts.Listener, TestExecutionListener {
  private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();
  private final List<Map.Entry<String, Launched>> results = new CopyOnWriteArrayList<>();

  static LaunchedClass of(Class<?> fixture) throws Exception {
    return of(fixture, Map.of());
  }

  static LaunchedClass of(Class<?> fixture, Map<String, String> parameters) throws Exception {
    LaunchedClass launched = new LaunchedClass();
    try (AutoCloseable subscription = Verdicts.listen(launched)) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClass(fixture))
                  .configurationParameter("flink-verify.depth", "standard")
                  .configurationParameters(parameters)
                  .build(),
              launched);
    }
    assertThat(launched.all("")).as("failures of containers").isEmpty();
    return launched;
  }

  /** The invocations of a method. */
  List<Launched> all(String method) {
    return results.stream()
        .filter(it -> it.getKey().equals(method))
        .map(Map.Entry::getValue)
        .toList();
  }

  Launched one(String method) {
    assertThat(all(method)).hasSize(1);
    return all(method).get(0);
  }

  @Override
  public void concluded(String uniqueId, Verdict verdict) {
    verdicts.put(uniqueId, verdict);
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    executionFinished(test, TestExecutionResult.aborted(new AssertionError(reason)));
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    if (test.isTest() || result.getThrowable().isPresent()) {
      String name =
          test.isTest() ? ((MethodSource) test.getSource().orElseThrow()).getMethodName() : "";
      results.add(
          Map.entry(
              name,
              new Launched(verdicts.get(test.getUniqueId()), result.getThrowable().orElse(null))));
    }
  }
}
