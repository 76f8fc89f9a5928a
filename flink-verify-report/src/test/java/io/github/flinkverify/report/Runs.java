package io.github.flinkverify.report;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.TestResult.Problem;
import io.github.flinkverify.internal.verdict.TestResult.Status;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Rerun;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Forecast;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.LatenessRecorder;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.OperatorCode;
import io.github.flinkverify.spi.observation.SinkInput;
import io.github.flinkverify.spi.observation.StateBudget;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.observation.StateHistory.Sample;
import io.github.flinkverify.spi.observation.StateHistory.Size;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/** Results to report. */
final class Runs {

  static final String SECRET = "hunter2-s3cr3t";
  static final String MARKUP = "</script><img src=x onerror=\"document.title='run'\">]]>&amp;{{x}}";
  static final String HOSTILE =
      MARKUP + "\n\n::error::made up ##[error]too\r\u001b[31m\0\ud800 100% " + SECRET + " Zoë 🚀";
  static final String LONG_ASSERTION =
      "expected: <%s> but was: <%s>"
          .formatted(
              LongStream.range(0, 900).boxed().toList(),
              LongStream.range(13, 900).boxed().toList());
  static final SafeText TEXT = new SafeText(List.of(SECRET));
  static final Instant STARTED = Instant.parse("2026-03-02T10:00:00Z");

  private Runs() {}

  static Reports reports(List<TestResult> results, String... problems) {
    return Reports.of(facts("shop", 1, null, problems), results, TEXT);
  }

  static RunFacts facts(String module, long seed, Shard shard, String... problems) {
    return new RunFacts(
        module,
        Depth.STANDARD,
        seed,
        shard,
        STARTED,
        4_200,
        List.of(problems),
        Path.of(""),
        List.of(),
        List.of());
  }

  /** One test of each kind of ending. */
  static List<TestResult> mixed() {
    return List.of(
        passed("shop.CartIT", "addsUp"),
        withFindings("shop.CartIT", "keepsItems", finding(Check.UPGRADE, Severity.WARNING, 1)),
        threw("shop.CartIT", "compares", Status.FAILED, "expected: 3 but was: 4"),
        threw("shop.CartIT", "connects", Status.ERROR, "no route"),
        threw("shop.CartIT", "waits", Status.SKIPPED, "not yet"),
        late("sumsPerRegion", job("revenue", 9_600)));
  }

  static TestResult passed(String className, String method) {
    return withFindings(className, method);
  }

  static TestResult threw(String className, String method, Status status, String message) {
    Problem problem = new Problem("Oops", message, "Oops: " + message + "\n\tat shop.Cart.add");
    return new TestResult(className, method, null, status, 12, problem, null);
  }

  static Finding finding(Check check, Severity severity, long count) {
    return new Finding(check, severity, "revenue", count, count + " went wrong.\nFix: mend it.");
  }

  static TestResult withFindings(String className, String method, Finding... findings) {
    Verdict verdict =
        new Verdict(List.of(findings), List.of(), List.of(), List.of(), List.of(), Map.of());
    Status status = verdict.errors().isEmpty() ? Status.PASSED : Status.FAILED;
    return new TestResult(className, method, null, status, 1_250, null, verdict);
  }

  static TestResult late(String method, Job job) {
    List<Outcome> conditions =
        List.of(
            Outcome.passed(Check.PARALLELISM.id(), "4 operators"),
            Outcome.notRun(
                "recovery",
                Omission.inconclusive(Check.RECOVERY, "the observed run failed").of("rescaled")),
            Outcome.passed(Check.STATE_BACKEND.id(), "4 operators"));
    List<Finding> findings = List.of(finding(Check.LATE_EVENTS, Severity.ERROR, 21));
    Verdict verdict =
        new Verdict(
            findings,
            List.of(),
            conditions,
            List.of(),
            List.of(job),
            Map.of("flink-verify.seed", "7"));
    return new TestResult("shop.RevenueIT", method, null, Status.FAILED, 830, null, verdict);
  }

  static TestResult with(
      String className, String method, List<Outcome> outcomes, Job job, Finding... findings) {
    Verdict verdict =
        new Verdict(List.of(findings), List.of(), outcomes, List.of(), List.of(job), Map.of());
    Status status = verdict.errors().isEmpty() ? Status.PASSED : Status.FAILED;
    return new TestResult(className, method, null, status, 40, null, verdict);
  }

  /** A test that loses and doubles rows after a task failure. */
  static TestResult crashed(String method) {
    Finding finding =
        new Finding(Check.RECOVERY, Severity.ERROR, "batch", 1, "It fails.\nFix: use state.")
            .shownBy(rerun("batch", "row 204", LONG_ASSERTION));
    return with(
        "shop.BatchIT",
        method,
        List.of(Outcome.failed("recovery")),
        batches("batch", 400, List.of()),
        finding);
  }

  /** A source and one function, which emits so many of its 400 rows. */
  static Job batches(String label, long emitted, List<Evidence> evidence) {
    List<String> examined = List.of("state-growth", "serialization");
    return new Job(
        label + " job",
        400,
        0,
        List.of(
            new Operator("a", "Source", null, 1, List.of(), 0, 400, 0, null, List.of(), examined),
            new Operator(
                "b",
                "Process",
                label,
                2,
                List.of("a"),
                400,
                emitted,
                0,
                null,
                List.of(),
                examined)),
        evidence);
  }

  private static Rerun rerun(String label, String lost, String assertion) {
    Evidence failure =
        new Condition.Crash(Condition.Crash.Kind.TASK_FAILURE, 0.5).staged(400, 200, 100);
    Rerun.Sink sink =
        new Rerun.Sink(
            label,
            400,
            389,
            new Rerun.Records(13, List.of(new SinkInput.Copies(lost, 1))),
            new Rerun.Records(2, List.of(new SinkInput.Copies(lost + "b", 2))),
            new Rerun.Records(0, List.of()));
    return new Rerun(
        List.of(
            batches(
                label,
                389,
                List.of(failure, new OperatorCode(label, "Batcher", "Batcher.java:9")))),
        List.of(sink),
        assertion);
  }

  /** A test with {@link #HOSTILE} in every place that holds a user's text. */
  static TestResult hostile() {
    List<Finding> findings =
        List.of(
            new Finding(
                    Check.LATE_EVENTS, Severity.ERROR, HOSTILE, 2, HOSTILE + "\nFix: " + HOSTILE)
                .shownBy(rerun(HOSTILE, HOSTILE, HOSTILE)),
            new Finding(Check.UPGRADE, Severity.WARNING, HOSTILE, 1, HOSTILE));
    Verdict verdict =
        new Verdict(
            findings,
            findings,
            List.of(
                Outcome.notRun(
                    "recovery", Omission.inconclusive(Check.RECOVERY, HOSTILE).of(HOSTILE))),
            List.of(HOSTILE),
            List.of(job(HOSTILE, 300)),
            Map.of("flink-verify.schedule", HOSTILE));
    Problem problem = new Problem("Oops", HOSTILE, HOSTILE);
    return new TestResult("shop.OddIT", "odd", HOSTILE, Status.FAILED, 5, problem, verdict);
  }

  /** Two sources that meet in a window, which drops events and keeps growing. */
  static Job job(String label, int events) {
    List<Sample> curve =
        LongStream.rangeClosed(0, 8)
            .map(step -> step * events / 8)
            .mapToObj(seen -> new Sample(seen, new Size(seen, seen, seen * 40)))
            .toList();
    StateHistory state =
        new StateHistory(
            label,
            StateHistory.Kind.KEYED,
            StateHistory.Retention.UNLIMITED,
            List.of(curve),
            curve.get(8).size(),
            "Give it a TTL.");
    Lateness lateness = lateness(events);
    return new Job(
        label,
        events,
        0,
        List.of(
            new Operator(
                "a",
                "Source: orders",
                null,
                2,
                List.of(),
                0,
                events - 5,
                0,
                null,
                List.of(),
                List.of()),
            new Operator(
                "b", "Source: refunds", null, 1, List.of(), 0, 5, 0, null, List.of(), List.of()),
            new Operator(
                "c",
                "Window",
                label,
                2,
                List.of("a", "b"),
                events,
                12,
                0,
                lateness,
                List.of(state),
                List.of()),
            new Operator("d", "Sink", null, 2, List.of("c"), 12, 0, 0, null, List.of(), List.of())),
        List.of(
            new Forecast(label, "seen", 5_000, 0, 0, 0, 4.3e9),
            new Forecast(label, "window", 5_000, 0, 9e9, 2 * Forecast.DAY, 0),
            new StateBudget(label, 50_000_000_000L)));
  }

  private static Lateness lateness(int events) {
    Random random = new Random(1);
    LatenessRecorder recorder = new LatenessRecorder();
    long watermark = Long.MIN_VALUE;
    for (int i = 0; i < events; i++) {
      long delay = i % 250 == 200 ? 1_000 + random.nextInt(4_000) : random.nextInt(200);
      long timestamp = STARTED.toEpochMilli() + i * 10L - delay;
      recorder.arrived(timestamp, watermark);
      if (timestamp <= watermark) {
        recorder.overrun(watermark - timestamp + 1);
        recorder.dropped(timestamp, watermark, () -> "an order");
      }
      watermark = Math.max(watermark, timestamp - 251);
    }
    return recorder.lateness(new Disorder(5_000, 250L, null), true, new Lateness.Terms("", ""));
  }
}
