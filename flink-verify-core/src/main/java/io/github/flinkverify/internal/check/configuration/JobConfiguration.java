package io.github.flinkverify.internal.check.configuration;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Setup;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Optional;

/**
 * A graph, or options, that work in a test and will not outside one. The cluster may know better,
 * so these are warnings.
 */
public final class JobConfiguration implements Checker {

  @Override
  public String id() {
    return Check.CONFIGURATION.id();
  }

  @Override
  public Depth depth() {
    return Depth.QUICK;
  }

  @Override
  public boolean explainsFailure() {
    return false;
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    List<Setup> seen = run.evidence(Setup.class);
    List<Finding> findings =
        Finding.firstOfEach(
            seen.stream().filter(it -> isFault(it, test.declaration().exactlyOnce())),
            it -> List.of(it.operator(), it.kind()),
            JobConfiguration::finding);
    String reviewed =
        seen.stream()
            .filter(it -> it.kind() == Setup.Kind.REVIEWED)
            .map(Setup::detail)
            .collect(joining("; "));
    Optional<Omission> failure =
        run.omissions().stream().filter(it -> it.check().equals(id())).findFirst();
    if (failure.isPresent() || reviewed.isEmpty()) {
      return Result.notRun(
              failure.orElse(
                  Omission.inapplicable(Check.CONFIGURATION, "the test ran no Flink job")))
          .with(findings);
    }
    return Result.passed(reviewed).with(findings);
  }

  private static boolean isFault(Setup setup, boolean claimsExactlyOnce) {
    return setup.kind() == Setup.Kind.AT_LEAST_ONCE
        ? claimsExactlyOnce || !setup.operator().isEmpty()
        : setup.kind() != Setup.Kind.REVIEWED;
  }

  private static Finding finding(Setup setup) {
    String message =
        switch (setup.kind()) {
          case NEVER_COMMITS ->
              "This sink commits at checkpoints, and the job takes none. A test's input ends, which commits too. On an endless input nothing that it writes would ever show.\n"
                  + "Fix: call enableCheckpointing(). If your cluster sets the interval, say so with flink-verify.flink.execution.checkpointing.interval.";
          case AT_LEAST_ONCE ->
              (setup.operator().isEmpty()
                      ? "The test declares exactlyOnce"
                      : "This sink commits so as to write exactly once")
                  + ", and the job's checkpoints are AT_LEAST_ONCE. Such a checkpoint can hold records that a restore then replays, so they count twice.\n"
                  + "Fix: use the EXACTLY_ONCE mode, with unaligned checkpoints if alignment takes too long.";
          case TRANSACTION_TIMEOUT ->
              "This sink asks for a transaction timeout of "
                  + Words.span(Long.parseLong(setup.detail()))
                  + ". A broker refuses more than its transaction.max.timeout.ms, which is 15 minutes by default, and the job would then not start.\n"
                  + "Fix: set the sink's transaction.timeout.ms to at most 900000 and well above the checkpoint interval, or raise the broker's limit.";
          case NO_WATERMARKS ->
              "This operator works in event time, and \""
                  + setup.detail()
                  + "\" gives it no watermarks. The end of a test's input fires everything. On an endless input no window or timer would ever fire.\n"
                  + "Fix: give that stream a watermark strategy such as forBoundedOutOfOrderness, and keep pipeline.auto-watermark-interval above 0.";
          case REVIEWED -> throw new IllegalArgumentException("A review is no fault.");
        };
    return new Finding(
        Check.CONFIGURATION,
        Severity.WARNING,
        setup.operator().isEmpty() ? null : setup.operator(),
        1,
        message);
  }
}
