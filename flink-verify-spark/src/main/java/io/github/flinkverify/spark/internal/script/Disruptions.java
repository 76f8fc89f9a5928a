package io.github.flinkverify.spark.internal.script;

import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.text.Words;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Puts one query through the run's condition. A step is never split, since the batches decide what
 * a query writes: each disruption comes before the step that crosses its position.
 */
final class Disruptions {

  // The batch with the rows, and the one after it that the watermark releases.
  private static final int REPLAYS_PER_CRASH = 2;

  private final SteppedQuery query;
  private final boolean exactlyOnce;
  private final Deque<Long> crashes = new ArrayDeque<>();
  private final long middle;
  private @Nullable Baseline baseline;
  private boolean restartDue;
  private int replaysDue;

  Disruptions(SteppedQuery query, RunRequest request, @Nullable Baseline baseline) {
    long input = request.observedInput(query.watch().index());
    this.query = query;
    this.exactlyOnce = request.exactlyOnce();
    this.baseline = baseline;
    this.middle = Condition.Baseline.records(input);
    request.condition().crashes().forEach(crash -> crashes.add(crash.records(input)));
  }

  /** Called before a step that adds {@code incoming} rows to those {@code sent}. */
  void beforeStep(long sent, long incoming) {
    while (!crashes.isEmpty() && isReached(crashes.peek(), sent, incoming)) {
      crashes.remove();
      restartDue = true;
      replaysDue = exactlyOnce ? REPLAYS_PER_CRASH : 0;
    }
    if (sent > 0 && restartDue) {
      restartDue = false;
      query.restart(checkpoint -> {});
      query.watch().crashed("a restart after " + Words.count(sent, "row"));
    }
    if (sent > 0 && baseline != null && isReached(middle, sent, incoming)) {
      Baseline due = baseline;
      baseline = null;
      due.apply(query);
    }
  }

  /** Called after each batch. It may crash the query as if the batch had not been committed. */
  void afterBatch() {
    if (replaysDue > 0 && query.watch().wroteRows()) {
      replaysDue--;
      String batch = Long.toString(query.batchId());
      query.restart(checkpoint -> Files.delete(checkpoint.resolve("commits").resolve(batch)));
      query.watch().crashed("a replay of a batch that had been written and not committed");
    }
  }

  private static boolean isReached(long position, long sent, long incoming) {
    return sent >= position || sent + incoming > position || (sent == 0 && incoming == position);
  }
}
