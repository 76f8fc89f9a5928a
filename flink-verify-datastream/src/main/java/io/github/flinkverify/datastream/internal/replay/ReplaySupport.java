package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorSupport;
import io.github.flinkverify.datastream.internal.replay.copy.CopyFailure;
import io.github.flinkverify.datastream.internal.replay.copy.CopyPlan;
import io.github.flinkverify.datastream.internal.replay.copy.Harness;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorLog;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;

/**
 * Keeps what the observed run's operators take in and emit, and makes the trials once the job has
 * ended.
 */
public final class ReplaySupport implements OperatorSupport {
  private static final List<ReplayTrial> TRIALS =
      List.of(
          new StragglerTrial(),
          new QuietInputTrial(),
          new OrderTrial(),
          new CrashTrial(),
          new BadRecordTrial(),
          new TimeZoneTrial(),
          new GrowthTrial(),
          new ForecastTrial());
  // It ends only the wait for a function that never returns. Trials stop by the work that they have
  // done.
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int JOBS_REMEMBERED = 64;
  private static final Map<String, Replay.Results> SHARED =
      Collections.synchronizedMap(
          new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Replay.Results> eldest) {
              return size() > JOBS_REMEMBERED;
            }
          });

  @Override
  public void attach(OperatorProbe probe) {
    JobProbe job = probe.task().job();
    Node node = probe.node();
    if (isReplayed(job) && node.role() != Node.Role.COLLECTOR && !isWriterOrCommitter(node)) {
      OperatorLog.keep(probe);
    }
  }

  @Override
  public Job conclude(JobProbe job, Job seen) {
    List<ReplayTrial> trials =
        !isReplayed(job)
            ? List.of()
            : TRIALS.stream()
                .filter(trial ->
                    job.request().settings().level(trial.check()) != Settings.Level.OFF
                        && trial.applies(job, seen))
                .toList();
    if (trials.isEmpty()) {
      return seen;
    }
    Replay.Results results = onOwnThread(job, seen, trials);
    results.omissions().forEach(job::report);
    return with(seen, results.evidence());
  }

  static Job with(Job seen, List<Evidence> more) {
    return new Job(
        seen.name(),
        seen.inputRecords(),
        seen.inputDigest(),
        seen.operators(),
        Stream.concat(seen.evidence().stream(), more.stream()).toList());
  }

  static boolean isWriterOrCommitter(Node node) {
    return node.factory() instanceof SinkWriterOperatorFactory
        || node.factory() instanceof CommitterOperatorFactory;
  }

  private static boolean isReplayed(JobProbe job) {
    return job.request().observed() == null && !job.plan().isBatch();
  }

  private static Replay.Results onOwnThread(JobProbe job, Job seen, List<ReplayTrial> trials) {
    Replay.Results results = new Replay.Results();
    Set<ReplayTrial> unfinished = new CopyOnWriteArraySet<>(trials);
    FutureTask<Replay.Results> replay =
        new FutureTask<>(() -> replay(job, seen, unfinished, results));
    Threads.daemon("flink-verify-replay", replay).start();
    try {
      return replay.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      unfinished.forEach(trial -> results.omissions().add(failure(trial, e)));
    } catch (InterruptedException | TimeoutException e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      unfinished.forEach(trial ->
          results
              .omissions()
              .add(
                  Omission.inconclusive(
                          trial.check(),
                          "the job's copy did not finish within " + PATIENCE.toSeconds() + " s")
                      .of("on a copy")));
    }
    Replay.Results soFar =
        new Replay.Results(List.copyOf(results.evidence()), List.copyOf(results.omissions()));
    replay.cancel(true);
    return soFar;
  }

  private static Replay.Results replay(
      JobProbe job, Job seen, Set<ReplayTrial> unfinished, Replay.Results results)
      throws Exception {
    CopyPlan plan = new CopyPlan(job);
    Settings settings = job.request().settings();
    String identity =
        plan.identity()
            + List.of(
                settings.depth(),
                settings.levels(),
                settings.sampleLength(),
                settings.engineOptions());
    Replay.Results known = SHARED.get(identity);
    if (known != null) {
      return known;
    }
    List<ReplayTrial> trials = List.copyOf(unfinished);
    if (!plan.originals().isEmpty()) {
      try (Harness harness = new Harness(plan.originals().iterator().next().log().probe())) {
        plan.prove(harness);
        if (!plan.feeders().isEmpty()) {
          run(new Replay(harness, plan, seen, results), unfinished, results);
        }
      }
    }
    trials.forEach(trial -> results.omissions().addAll(trial.leftOut(plan)));
    // Trials that the wait cut short must not speak for the next test.
    if (!Thread.currentThread().isInterrupted()) {
      SHARED.put(identity, results);
    }
    return results;
  }

  private static void run(Replay replay, Set<ReplayTrial> unfinished, Replay.Results results) {
    for (ReplayTrial trial : List.copyOf(unfinished)) {
      try {
        trial.run(replay);
      } catch (Exception | Work.Spent | LinkageError e) {
        results.omissions().add(failure(trial, e));
      }
      unfinished.remove(trial);
    }
  }

  private static Omission failure(ReplayTrial trial, Throwable failure) {

    Throwable cause = failure instanceof ExecutionException ? failure.getCause() : failure;
    return (cause instanceof CopyFailure || cause instanceof Work.Spent
            ? Omission.inconclusive(
                trial.check(), "the job's copy stopped with " + Words.rootCause(failure))
            : Omission.ownFailure(trial.check().id(), failure))
        .of("on a copy");
  }
}
