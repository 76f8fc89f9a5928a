package io.github.flinkverify.datastream.internal.script;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.datastream.internal.failure.FailureQueue;
import io.github.flinkverify.datastream.internal.failure.PlannedFailure;
import io.github.flinkverify.datastream.internal.failure.Restarts;
import io.github.flinkverify.datastream.internal.flink.FlinkJars;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.JobObserver;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.TaskProbe;
import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.run.JobDriver;
import io.github.flinkverify.datastream.internal.run.TestEnvironment;
import io.github.flinkverify.datastream.internal.submit.Snapshots;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.datastream.internal.time.ManualClock;
import io.github.flinkverify.internal.script.Transcript;
import io.github.flinkverify.spi.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;

/** Carries out a script's steps on its job, and returns from each when the job has gone quiet. */
public final class ScriptRunner {

  private static final long CLOCK_START = Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();

  private final FlinkRun run;
  private final Transcript transcript;
  private final ManualClock clock = new ManualClock(CLOCK_START);
  private final ScriptedJobBuilder wiring;
  private @Nullable ScriptDriver driver;
  private long sent;

  /** Something that a step does to the job. */
  interface Action {
    void run() throws Exception;
  }

  public ScriptRunner(FlinkRun run) {
    this.run = run;
    transcript = new Transcript(run.request().settings());
    wiring = new ScriptedJobBuilder(run, this);
    run.explainWith(failure -> {
      if (driver != null) {
        driver.excuseFailure();
      }
      return explain(failure);
    });
  }

  /** The job's inputs and outputs, which can change until the first step. */
  public ScriptedJobBuilder wiring() {
    return wiring;
  }

  public long now() {
    return clock.now();
  }

  /** Moves processing time forward, firing each timer at its own time. */
  public void advanceClock(long target) {
    if (target < clock.now()) {
      throw new IllegalArgumentException(
          "The clock stands at "
              + Words.time(clock.now())
              + ", and cannot go back to "
              + Words.time(target)
              + ".");
    }
    step(
        "advance the clock to " + Words.time(target),
        () -> {
          crashIfDue(() -> 0);
          // Idleness needs one look to notice a silence, and another to find that it has lasted.
          askGenerators();
          askGenerators();
          fireTimers(target);
          askGenerators();
        });
  }

  /** Checkpoints, crashes and restores the job, at another job-wide parallelism if one is given. */
  public void crashAndRestore(OptionalInt parallelism) {
    step(
        "crash and restore"
            + (parallelism.isPresent() ? " at parallelism " + parallelism.getAsInt() : ""),
        () -> {
          requireRunning();
          crashIfDue(() -> 0);
          driver().crashAndRestore(parallelism);
          reconnect();
        });
  }

  /** Completes a checkpoint, at which sinks commit. */
  public void checkpoint() {
    step(
        "checkpoint",
        () -> {
          requireRunning();
          crashIfDue(() -> 0);
          driver().checkpoint();
          await(List.of());
          fireTimers(clock.now());
        });
  }

  /**
   * Notes that the test has read something that a restore starts afresh, as it does in production.
   */
  public void readUnrestored(String what) {
    driver().readUnrestored(what);
  }

  /** Asks each instance of the operator with a uid or name, on its own thread. */
  public <T> List<T> inspect(
      String operator, FunctionWithException<OperatorProbe, T, Exception> question) {
    start();
    requireRunning();
    List<Node> operators =
        job().probe().plan().nodes().stream()
            .filter(node -> node.role() != Node.Role.COLLECTOR)
            .toList();
    Node node = JobPartNames.find(operator, "operator", operators, Node::uid, Node::name);
    List<T> answers = new ArrayList<>();
    surfacing(() -> {
      for (OperatorProbe instance : job().current().instances(node)) {
        // A wrong question is the test's mistake, and must not fail the task.
        FutureTask<T> answer = new FutureTask<>(() -> question.apply(instance));
        await(List.of(instance.task().ask(Executors.callable(answer))));
        answers.add(answer.get());
      }
    });
    return answers;
  }

  Transcript transcript() {
    return transcript;
  }

  boolean hasStarted() {
    return driver != null;
  }

  SubmittedJob job() {
    return driver().job();
  }

  private ScriptDriver driver() {
    return requireNonNull(driver);
  }

  void step(String text, Action action) {
    start();
    transcript.step(text);
    try {
      surfacing(action);
    } finally {
      wiring.drains().forEach(drain -> drain.endStep(transcript));
    }
  }

  /** Starts the job, if this is the first step. */
  void start() {
    if (driver != null) {
      return;
    }
    surfacing(() -> {
      TestEnvironment environment = wiring.complete();
      run.started()
          .driveNextWith(
              new JobDriver.Factory() {
                @Override
                public JobDriver drive(
                    SubmittedJob job,
                    FailureQueue failures,
                    Restarts restarts,
                    Snapshots snapshots) {
                  driver = new ScriptDriver(job, failures, restarts, snapshots);
                  return driver;
                }

                @Override
                public ManualClock clock() {
                  return clock;
                }
              });
      // Each step throws the job's failure, so the test has always heard of it.
      environment.executeAsync(run.request().test()).getJobExecutionResult();
      transcript.step(
          "start, with "
              + wiring.feeds().stream().map(ScriptedInput::describe).collect(joining(" and ")));
      reconnect();
    });
  }

  /** How many records can be sent before the run's condition crashes the job. */
  long recordsUntilCrash() {
    return Math.max(1, driver().nextFailureAt() - sent);
  }

  /** Delivers records or a watermark. If a crash is due, it may come after a first delivery. */
  void deliver(int records, Supplier<List<CompletableFuture<?>>> delivery, boolean awaitQuiet)
      throws Exception {
    requireRunning();
    crashIfDue(() -> {
      await(delivery.get());
      return records;
    });
    List<CompletableFuture<?>> delivered = delivery.get();
    sent += records;
    if (awaitQuiet) {
      await(delivered);
      fireTimers(clock.now());
    } else {
      awaitAll(delivered, () -> true);
    }
  }

  /** Lets the job finish, once every input has ended. */
  void finishIfAllEnded() throws Exception {
    if (wiring.feeds().stream().allMatch(ScriptedInput::hasEnded)) {
      job().current().pacer().cutAt(null, false);
      wiring.feeds().forEach(ScriptedInput::close);
      job().result().get();
      wiring.drains().forEach(ScriptedOutput::collect);
    }
  }

  private void crashIfDue(PlannedFailure.ReplayedWork replayed) throws Exception {
    while (driver().nextFailureAt() <= sent) {
      await(List.of());
      if (driver().failNext(sent, replayed)) {

        reconnect();
      }
    }
  }

  /** Waits for answers and then for quiet, and gathers what has come out. */
  void await(List<? extends CompletableFuture<?>> answers) throws Exception {
    awaitAll(answers, job().current().inFlight()::isQuiet);
    wiring.drains().forEach(ScriptedOutput::collect);
  }

  private void awaitAll(List<? extends CompletableFuture<?>> answers, BooleanSupplier also)
      throws Exception {
    if (!job()
        .current()
        .inFlight()
        .await(() -> answers.stream().allMatch(Future::isDone) && also.getAsBoolean())) {
      job().result().get();
      throw new IllegalStateException("The job has ended.");
    }
  }

  private void reconnect() throws Exception {
    Deployment deployment = job().current();
    // Any source of the job's own, such as one of rules, has its say before the script goes on.
    awaitAll(List.of(), () -> deployment.isOpen() && deployment.pacer().isAtRest());
    for (ScriptedInput<?> feed : wiring.feeds()) {
      await(feed.connect());
    }
    fireTimers(clock.now());
  }

  private void fireTimers(long until) throws Exception {
    for (List<ManualClock.Timer> due = clock.advance(until);
        !due.isEmpty();
        due = clock.advance(until)) {
      await(
          due.stream()
              .map(timer ->
                  ((TaskProbe) timer.owner())
                      .ask(() -> {
                        timer.fire();
                        return timer;
                      }))
              .toList());
    }
  }

  private void askGenerators() throws Exception {
    requireRunning();
    for (Node node : job().probe().plan().nodes()) {
      if (node.isOrigin() && !job().probe().plan().hasSuppliedWatermarks(node)) {
        await(
            job().current().instances(node).stream()
                .map(instance ->
                    instance
                        .task()
                        .ask(() -> {
                          instance.origin().askGenerators();
                          return instance;
                        }))
                .toList());
      }
    }
  }

  private void requireRunning() {
    if (job().result().isDone() && !job().result().isCompletedExceptionally()) {
      throw new IllegalStateException(
          "The job has finished, since all its inputs have ended. Only its outputs can still be taken.");
    }
  }

  private void surfacing(Action action) {
    try {
      action.run();
    } catch (Exception e) {
      ScriptRunner.<RuntimeException>raise(explain(usersOwn(e)));
    }
  }

  private Throwable explain(Throwable failure) {

    return transcript.explain(
        failure, driver == null ? "" : "The operators:\n" + JobObserver.standing(job().probe()));
  }

  private static Throwable usersOwn(Throwable failure) {
    Throwable own = failure;
    while (own.getCause() != null && isWrapper(own)) {
      own = own.getCause();
    }
    return own;
  }

  private static boolean isWrapper(Throwable failure) {
    StackTraceElement[] trace = failure.getStackTrace();
    boolean thrownByFlink = trace.length == 0 || FlinkJars.contain(trace[0].getClassName());
    boolean general =
        failure.getClass() == Exception.class
            || failure.getClass() == RuntimeException.class
            || FlinkJars.contain(failure.getClass());
    return failure instanceof ExecutionException
        || failure instanceof CompletionException
        || (thrownByFlink && general);
  }

  // A step throws the job's own exception, checked or not, so that a test can expect it by type.
  @SuppressWarnings("unchecked")
  private static <E extends Throwable> void raise(Throwable failure) throws E {
    throw (E) failure;
  }
}
