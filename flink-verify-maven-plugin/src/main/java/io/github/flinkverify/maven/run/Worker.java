package io.github.flinkverify.maven.run;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import io.github.flinkverify.internal.verdict.TestResult.Problem;
import io.github.flinkverify.maven.jvm.Death;
import io.github.flinkverify.maven.jvm.Fork;
import io.github.flinkverify.maven.jvm.Forks;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sees one request through a test JVM, and through further ones if a test takes its JVM along. */
final class Worker {

  private static final String LOST = "TestJvmLost";

  private final Forks forks;
  private final CollectedResults results;
  private final Duration setupTimeout;
  private final Progress progress;

  private @Nullable Fork fork;
  private ForkMessage.@Nullable Discovered discovered;
  private String exitTrace = "";
  private long lastHeard;

  /** Sends the request. */
  Worker(ForkMessage request, Forks forks, CollectedResults results, Duration setupTimeout)
      throws IOException {

    this.forks = forks;
    this.results = results;
    this.setupTimeout = setupTimeout;
    List<Node> tests = request instanceof ForkMessage.Execute execute ? execute.tests() : List.of();
    progress = new Progress(tests, results);
    send(request);
  }

  boolean isBusy() {
    return fork != null;
  }

  /** The answer to a request for discovery, unless the JVM failed to give one. */
  Optional<ForkMessage.Discovered> discovered() {
    return Optional.ofNullable(discovered);
  }

  /** Deals with all that has happened since the last call. */
  void advance() throws IOException, InterruptedException {
    for (ForkMessage event; fork != null && (event = fork.poll()) != null; ) {
      lastHeard = System.nanoTime();
      hear(event, fork);
    }
    if (fork != null && fork.hasEnded()) {
      lose(fork, cause(fork.death()));
    } else if (fork != null
        && !progress.isInTest()
        && System.nanoTime() - lastHeard > setupTimeout.toNanos()) {
      String message =
          "The test JVM spent more than %d s outside any test, as in a @BeforeAll method, and was ended. If it needs longer, raise flink-verify.setupTimeoutSeconds."
              .formatted(setupTimeout.toSeconds());
      lose(fork, new Problem(LOST, message, message));
    }
  }

  private void hear(ForkMessage event, Fork from) throws IOException {
    switch (event) {
      case ForkMessage.Discovered found -> {
        discovered = found;
        release(from);
      }
      case ForkMessage.Executed _ -> {
        release(from);
        giveUp("JUnit did not find them a second time.");
      }
      case ForkMessage.Exiting(String trace) -> exitTrace = trace;
      case ForkMessage.Refused(String reason) -> {
        discard(from);
        results.problem(reason);
      }
      case ForkMessage.Stuck _ -> {
        discard(from);
        progress.abandon();
        resume();
      }
      default -> progress.hear(event);
    }
  }

  private Problem cause(Death death) {
    if (exitTrace.isEmpty()) {
      return new Problem(LOST, death.describe(), death.describe());
    }
    String message = "System.exit(" + death.status() + ") was called, which ended the test JVM.";
    return new Problem(LOST, message, message + "\n" + exitTrace);
  }

  private void lose(Fork lost, Problem cause) throws IOException {
    discard(lost);

    if (progress.blame(cause)) {
      resume();
    } else {
      results.problem(cause.trace());
      giveUp("their JVM was lost.");
    }
  }

  private void resume() throws IOException {
    if (!progress.waiting().isEmpty()) {
      send(new ForkMessage.Execute(progress.waiting()));
    }
  }

  private void giveUp(String reason) {
    List<Node> missed = progress.waiting();
    if (!missed.isEmpty()) {
      results.problem(
          "%d of the tests, from %s.%s on, did not run: %s"
              .formatted(
                  missed.size(),
                  missed.getFirst().className(),
                  missed.getFirst().methodName(),
                  reason));
    }
  }

  private void send(ForkMessage request) throws IOException {
    exitTrace = "";
    lastHeard = System.nanoTime();
    fork = forks.take();
    fork.send(request);
  }

  private void release(Fork done) {
    fork = null;
    forks.giveBack(done);
  }

  private void discard(Fork lost) throws IOException {
    fork = null;
    forks.discard(lost);
  }
}
