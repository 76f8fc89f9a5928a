package io.github.flinkverify.maven.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import io.github.flinkverify.maven.jvm.Forks;
import io.github.flinkverify.maven.jvm.Interruption;
import io.github.flinkverify.maven.project.Listing;
import io.github.flinkverify.report.Reports;
import io.github.flinkverify.report.RunFacts;
import io.github.flinkverify.report.SafeText;
import io.github.flinkverify.report.Shard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.maven.plugin.logging.Log;
import org.jspecify.annotations.Nullable;

/** One run of the selected tests, from their discovery to their reports. */
public final class TestRun {

  private static final long POLL_MILLIS = 4;
  private static final long SAVE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int SAVE_SHARE = 50;

  private final RunPlan plan;
  private final Forks forks;
  private final Interruption interruption;
  private final SafeText text;
  private final Console console;
  private final CollectedResults collected;
  private final Instant started = Instant.now();
  private @Nullable Shard shard;
  private boolean foundNone;
  private boolean interrupted;
  private int saved;
  private long nextSave = System.nanoTime() + SAVE_NANOS;

  public TestRun(RunPlan plan, Forks forks, Interruption interruption, Log log) throws IOException {
    this.plan = plan;
    this.forks = forks;
    this.interruption = interruption;
    text = new SafeText(Secrets.of(forks.launch(), plan.projectCode()));
    // Under watch, the project can have gained a secret since the JVM started.
    forks.maskOutput(text::clean);
    console = new Console(log, text, plan.mavenArguments());
    collected = new CollectedResults(console);
  }

  /** Runs the tests. Whatever goes wrong becomes part of the results. */
  public void execute() {
    try {
      Optional<ForkMessage.Discovered> found = discover();
      if (found.isPresent()) {
        List<Node> selected =
            found.get().tests().stream().filter(plan.selection()::includes).toList();
        foundNone = selected.isEmpty() && collected.problems().isEmpty();
        run(shareOf(selected));
      }
    } catch (InterruptedException e) {
      interrupted = true;
      collected.problem("Maven was interrupted before all tests had run.");
    } catch (IOException e) {
      collected.problem(String.valueOf(e.getMessage()));
    }
    collected.allFinished();
  }

  /** Whether the selection matched no test, and nothing else went wrong. */
  public boolean foundNone() {
    return foundNone;
  }

  /** Whether any test got as far as a verdict. */
  public boolean checkedAnything() {
    return collected.results().stream().anyMatch(result -> result.verdict() != null);
  }

  public boolean wasInterrupted() {
    return interrupted;
  }

  /** Fails the run for a reason that lies outside its tests. */
  public void fail(String problem) {
    collected.problem(problem);
  }

  /** Prints the summary and writes the reports. */
  public Reports report() throws IOException {
    Reports reports = reports(collected.problems());
    console.summary(collected.results(), reports);
    reports.writeTo(plan.reports());
    return reports;
  }

  private Optional<ForkMessage.Discovered> discover() throws IOException, InterruptedException {
    Worker worker = worker(plan.selection().request(plan.testClasses()));
    await(List.of(worker));
    Optional<ForkMessage.Discovered> found = worker.discovered();
    found.ifPresent(answer -> answer.problems().forEach(collected::problem));
    return found;
  }

  private List<Node> shareOf(List<Node> tests) throws IOException {
    Split split = plan.shard();
    if (split == null) {
      return tests;
    }
    // By id, since the order of running can be random.
    List<Node> sorted = tests.stream().sorted(Comparator.comparing(Node::id)).toList();
    shard = new Shard(split.index(), split.count(), digest(sorted));
    Set<Node> share = new HashSet<>(split.of(sorted));
    return tests.stream().filter(share::contains).toList();
  }

  private String digest(List<Node> tests) throws IOException {
    StringBuilder suite = new StringBuilder();
    tests.forEach(test -> suite.append(test.id()));
    for (Path folder : List.of(plan.mainClasses(), plan.testClasses())) {
      // Not the resources, into which a build often filters its time or its machine's paths.
      for (Path file : Listing.of(List.of(folder)).files().keySet()) {
        if (file.toString().endsWith(".class")) {
          suite.append(UUID.nameUUIDFromBytes(Files.readAllBytes(file)));
        }
      }
    }
    return UUID.nameUUIDFromBytes(suite.toString().getBytes(UTF_8)).toString();
  }

  private void run(List<Node> tests) throws IOException, InterruptedException {
    int count = Math.min(plan.forks(), tests.size());
    List<Worker> workers = new ArrayList<>();
    for (int index = 1; index <= count; index++) {
      workers.add(worker(new ForkMessage.Execute(new Split(index, count).of(tests))));
    }
    // The first report takes Maven a while, and Maven has nothing to do but wait.
    Reports.warmUp();
    await(workers);
  }

  private Worker worker(ForkMessage request) throws IOException {
    return new Worker(request, forks, collected, plan.setupTimeout());
  }

  private void await(List<Worker> workers) throws IOException, InterruptedException {
    while (workers.stream().anyMatch(Worker::isBusy)) {
      interruption.pause(POLL_MILLIS);
      for (Worker worker : workers) {
        worker.advance();
      }
      saveSoFar();
    }
  }

  // A Maven that is killed outright gets no chance to write anything.
  private void saveSoFar() throws IOException {
    long now = System.nanoTime();
    if (collected.count() > saved && now - nextSave > 0) {
      saved = collected.count();
      List<String> problems = new ArrayList<>(collected.problems());
      problems.add("The run had not finished when this report was written.");
      reports(problems).writeTo(plan.reports());
      nextSave = now + Math.max(SAVE_NANOS, SAVE_SHARE * (System.nanoTime() - now));
    }
  }

  private Reports reports(List<String> problems) {
    RunFacts facts =
        new RunFacts(
            plan.module(),
            plan.settings().depth(),
            plan.settings().seed(),
            shard,
            started,
            Duration.between(started, Instant.now()).toMillis(),
            problems,
            plan.root(),
            plan.testSources(),
            plan.mavenArguments());
    return Reports.of(facts, collected.results(), text);
  }
}
