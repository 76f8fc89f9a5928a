package io.github.flinkverify.spark.internal.script;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.spark.internal.query.QueryWatch;
import io.github.flinkverify.spark.internal.spark.Execution;
import io.github.flinkverify.spark.internal.spark.FinishedBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One query that a script steps through. */
final class SteppedQuery {

  private final QueryWatch watch;
  private final @Nullable QueryLaunch launch;
  // By clock. Spark forgets these in a restart, and would hold the watermark until every input
  // has had rows again, so that a correct job would change its output.
  private final Map<Integer, Long> newest = new HashMap<>();
  private Execution execution;
  private @Nullable FinishedBatch lastBatch;
  private long watermark;

  /** A change to the checkpoint of a query that has stopped. */
  interface Edit {
    void apply(Path checkpoint) throws IOException;
  }

  /** Takes over a running query. Without a launch, it cannot be restarted. */
  SteppedQuery(Execution execution, QueryWatch watch, @Nullable QueryLaunch launch) {
    this.execution = execution;
    this.watch = watch;
    this.launch = launch;
  }

  QueryWatch watch() {
    return watch;
  }

  boolean canRestart() {
    return launch != null;
  }

  boolean runs(Execution other) {
    return execution.query().runId().equals(other.query().runId());
  }

  /** Whether the test has stopped a query that it started itself. */
  boolean wasStopped() {
    return launch == null
        && !execution.query().isActive()
        && execution.query().exception().isEmpty();
  }

  Path checkpoint() {
    return requireNonNull(launch).checkpoint();
  }

  /** The checkpoint's location as Spark writes it. */
  String checkpointAddress() {
    return execution.checkpoint();
  }

  long batchId() {
    return execution.batchId();
  }

  /** Waits until the query has committed all that it was fed, or throws what it failed with. */
  void await() {
    execution.query().processAllAvailable();
    lastBatch = execution.lastBatch().orElse(lastBatch);
  }

  boolean hasRunBatch() {
    return lastBatch != null;
  }

  /** Moves the watermarks that a source feeds, and returns whether there are any. */
  boolean raise(Source source, long millis) {
    boolean found = false;
    List<FinishedBatch.Clock> clocks = requireNonNull(lastBatch).clocks();
    // With its own empty batches on, Spark has already fixed the next batch's watermark.
    if (launch == null && !clocks.isEmpty()) {
      throw new IllegalStateException(
          "Only events can move the watermark of a query that the test started itself. Use"
              + " Pipeline.output() or Pipeline.start().");
    }
    for (int i = 0; i < clocks.size(); i++) {
      if (clocks.get(i).scans().contains(source)) {
        newest.merge(i, millis + clocks.get(i).delayMillis(), Math::max);
        found = true;
      }
    }
    return found;
  }

  /** Brings the watermark up to date, and returns whether Spark would now run an empty batch. */
  boolean advanceWatermark() {
    if (lastBatch == null || launch == null) {
      return false;
    }
    List<FinishedBatch.Clock> clocks = lastBatch.clocks();
    for (int i = 0; i < clocks.size(); i++) {
      long time = newest.merge(i, clocks.get(i).newest(), Math::max);
      if (time != Long.MIN_VALUE) {
        clocks.get(i).see(time);
      }
    }
    execution.advanceWatermark(lastBatch);
    long before = watermark;
    watermark = execution.watermark();
    return watermark > before && launch.emptyBatches() && lastBatch.awaits(watermark);
  }

  /** Stops the query, edits its checkpoint, and starts it again from that. */
  void restart(Edit edit) {
    try {
      execution.query().stop();
      edit.apply(checkpoint());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (TimeoutException e) {
      throw new IllegalStateException(watch.name() + " did not stop.", e);
    }
    execution = requireNonNull(launch).start();
    await();
  }
}
