package io.github.flinkverify.spark.internal.script;

import io.github.flinkverify.spark.internal.spark.InternalRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.jspecify.annotations.Nullable;

/** The rows that a script has sent to all its inputs, as its queries' sources read them. */
final class ScriptedQueryInput {

  private final NavigableMap<Long, Send> kept = new TreeMap<>();
  // By the query's own thread.
  private final Map<Thread, Round> rounds = new HashMap<>();
  private final boolean restoring;
  private long sends;
  private long ticks;
  private long rows;
  private long digest;

  private record Send(Source to, List<InternalRow> rows) {}

  private record Round(@Nullable Position position, Set<SourceStream> answered) {}

  /**
   * How far the script has come. Spark runs a batch whenever this changes.
   *
   * <p>Only the sends say which rows have been read. A stored checkpoint therefore fits a job that
   * needs more or fewer empty batches than the one that wrote it.
   */
  static final class Position extends Offset {
    private final long sends;
    private final long ticks;

    Position(long sends, long ticks) {
      this.sends = sends;
      this.ticks = ticks;
    }

    static Position parse(String json) {
      String[] parts = json.substring(1, json.length() - 1).split(",", 2);
      return new Position(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
    }

    @Override
    public String json() {
      return "[" + sends + "," + ticks + "]";
    }
  }

  /**
   * Makes an empty feed.
   *
   * @param restoring whether a stored checkpoint will be read. One that was stored from other input
   *     can ask for rows that are gone, which is no fault of the job.
   */
  ScriptedQueryInput(boolean restoring) {
    this.restoring = restoring;
  }

  synchronized void send(Source to, List<InternalRow> batch) {
    kept.put(++sends, new Send(to, batch));
    rows += batch.size();
    digest += batch.stream().mapToLong(InternalRows::digest).sum();
  }

  /** Asks for a batch with no rows. */
  synchronized void tick() {
    ticks++;
  }

  synchronized boolean hasBegun() {
    return sends + ticks > 0;
  }

  /**
   * The position for a query to read up to, or null before the first step. A query asks once for
   * each of its sources, and all must get one answer, or a step would fall into two batches.
   */
  synchronized @Nullable Position latest(SourceStream asker) {
    Round round = rounds.get(Thread.currentThread());
    if (round == null || round.answered().contains(asker)) {
      round = new Round(hasBegun() ? new Position(sends, ticks) : null, new HashSet<>());
      rounds.put(Thread.currentThread(), round);
    }
    round.answered().add(asker);
    return round.position();
  }

  /** Lets go of the rows that every query has committed, so that a recording is never all held. */
  synchronized void release() {
    kept.clear();
  }

  /** Whether a query that starts now would miss rows. */
  synchronized boolean hasReleased() {
    return kept.size() < sends;
  }

  synchronized List<InternalRow> between(Source source, Position start, Position end) {
    List<InternalRow> found = new ArrayList<>();
    for (long i = start.sends + 1; i <= end.sends; i++) {
      Send send = kept.get(i);
      if (send == null && !restoring) {
        throw new IllegalStateException(
            "This query needs rows that were sent before it started. Start every query before the"
                + " first step.");
      }
      if (send != null && send.to().equals(source)) {
        found.addAll(send.rows());
      }
    }
    return found;
  }

  synchronized long rows() {
    return rows;
  }

  synchronized long digest() {
    return digest;
  }
}
