package io.github.flinkverify.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** What came of one pipeline test that another test has launched. */
record Launched(Verdict verdict, Throwable failure) {

  static Launched quick(Class<?> type, String method) throws Exception {
    return with(Map.of("flink-verify.depth", "quick"), type, method);
  }

  static Launched standard(Class<?> type, String method) throws Exception {
    return with(Map.of("flink-verify.depth", "standard"), type, method);
  }

  static Launched with(Map<String, String> settings, Class<?> type, String method)
      throws Exception {
    var selector =
        DiscoverySelectors.selectMethod(
            type,
            Stream.of(type.getDeclaredMethods())
                .filter(it -> it.getName().equals(method))
                .findFirst()
                .orElseThrow());
    List<Verdict> verdicts = new ArrayList<>();
    SummaryGeneratingListener results = new SummaryGeneratingListener();
    try (AutoCloseable listening = Verdicts.listen((id, verdict) -> verdicts.add(verdict))) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selector)
                  .configurationParameters(settings)
                  .build(),
              results);
    }
    var failures = results.getSummary().getFailures();
    return new Launched(
        verdicts.isEmpty() ? null : verdicts.get(0),
        failures.isEmpty() ? null : failures.get(0).getException());
  }

  Launched passed() {
    if (failure != null) {
      throw new AssertionError("The launched test failed.", failure);
    }
    return this;
  }

  Finding only(Check check) {
    assertThat(verdict.findings())
        .as("findings of a test that ended with %s", failure)
        .extracting(Finding::check)
        .containsExactly(check.id());
    return verdict.findings().get(0);
  }

  /** A check's outcomes, as its status, or else as the reason why it was not run. */
  List<String> outcomes(Check check) {
    return verdict.conditions().stream()
        .filter(outcome -> outcome.check().equals(check.id()))
        .map(it -> it.status() == Outcome.Status.NOT_RUN ? it.reason() : it.status().name())
        .toList();
  }
}
