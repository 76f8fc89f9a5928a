package io.github.flinkverify.internal.verdict;

import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Job;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that flink-verify concluded about one test.
 *
 * @param findings errors first
 * @param allowed the findings that the test accepts, each ending with its reason
 * @param jobs the jobs of the observed run
 * @param repeatWith the properties, beyond the test's name, that repeat this verdict
 */
public record Verdict(
    List<Finding> findings,
    List<Finding> allowed,
    List<Outcome> conditions,
    List<String> notices,
    List<Job> jobs,
    Map<String, String> repeatWith) {

  /** A verdict that only says what came of the checks. */
  public static Verdict of(List<Outcome> conditions) {
    return new Verdict(List.of(), List.of(), conditions, List.of(), List.of(), Map.of());
  }

  /** The findings that fail the test. */
  public List<Finding> errors() {
    return findings.stream().filter(finding -> finding.severity() == Severity.ERROR).toList();
  }

  /** The same with further notices. */
  public Verdict withNotices(List<String> more) {
    return new Verdict(
        findings,
        allowed,
        conditions,
        Stream.concat(notices.stream(), more.stream()).toList(),
        jobs,
        repeatWith);
  }
}
