package io.github.flinkverify.internal.check.resourceleak;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.ConditionChecker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.FinishedRun;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.util.List;

/** Threads and connections that outlive {@code close()}, so that each restart adds more. */
public final class ResourceLeak implements ConditionChecker {
  private static final Condition RESTART =
      Condition.PLAIN.withCrashes(
          List.of(new Condition.Crash(Condition.Crash.Kind.TASK_FAILURE, 0.5)));

  @Override
  public String id() {
    return Check.RESOURCE_LEAK.id();
  }

  @Override
  public boolean explainsFailure() {
    return false;
  }

  /** Looks at the run in which {@code recovery} restarted the job, or else makes one. */
  @Override
  public Result tryConditions(ObservedTest test) {
    Observation run =
        test.passedReruns().stream()
            .map(FinishedRun::observation)
            .filter(it -> !it.applied(id()).isEmpty())
            .findFirst()
            .orElseGet(() -> test.run(RESTART).observation());
    List<Evidence.LeftOpen> left = run.evidence(Evidence.LeftOpen.class);
    List<Finding> findings =
        Finding.firstOfEach(
            left.stream().filter(Evidence.LeftOpen::certain),
            Evidence::operator,
            ResourceLeak::finding);
    if (!findings.isEmpty()) {
      return Result.failed(findings);
    }
    if (!left.isEmpty()) {
      return Result.notRun(
          Omission.inconclusive(
              Check.RESOURCE_LEAK,
              left.get(0).what()
                  + " of \""
                  + left.get(0).operator()
                  + "\" has not ended, and may yet"));
    }
    return run.applied(id()).isEmpty() || !run.omissions(id()).isEmpty()
        ? Result.notRun(
            run.omissions(id()).stream()
                .findFirst()
                .orElse(Omission.inconclusive(Check.RESOURCE_LEAK, "the job was never restarted")))
        : Result.passed(
            run.applied(id()).stream().map(Evidence.Applied::description).collect(joining("; ")));
  }

  private static Finding finding(Evidence.LeftOpen left) {
    String message =
        left.function()
            + " leaves "
            + left.what()
            + " open when it is closed, and each restart adds more.\n"
            + "After "
            + Words.count(left.restarts(), "start")
            + " of the job, "
            + Words.number(left.count())
            + " are still open.\n"
            + "Fix: shut it down in close(), which Flink also calls when a task fails. Or share one among all instances.";
    return new Finding(Check.RESOURCE_LEAK, Severity.ERROR, left.operator(), left.count(), message);
  }
}
