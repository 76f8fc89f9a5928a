package io.github.flinkverify.spark.internal.session;

import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.internal.script.Transcript;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spark.internal.query.Queries;
import io.github.flinkverify.spark.internal.spark.Execution;
import io.github.flinkverify.spark.internal.spark.PlanHook;
import io.github.flinkverify.spark.internal.spark.SessionSnapshot;
import io.github.flinkverify.spark.internal.spark.Stores;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Run;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Observation;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;

/** One run of a test on the shared session, which it leaves as it found it. */
public final class SparkRun implements Run {

  private static final String STORES = "org.apache.spark.sql.execution.streaming.state.";
  private static final String HEAP = STORES + "HDFSBackedStateStoreProvider";
  private static final String ROCKS_DB = STORES + "RocksDBStateStoreProvider";

  private final SparkSession session;
  private final Path folder;
  private final Runnable endTurn;
  private final SessionSnapshot before;
  private final Set<UUID> startedEarlier;
  private final Queries queries;
  private final Transcript transcript;

  SparkRun(RunRequest request, SharedSession shared, Runnable endTurn) {
    this.session = shared.session();
    this.folder = shared.newFolder();
    this.endTurn = endTurn;
    this.before = new SessionSnapshot(session);
    this.startedEarlier =
        Execution.active(session).stream().map(it -> it.query().runId()).collect(toSet());
    this.transcript = new Transcript(request.settings());

    String usual = session.conf().get(Queries.STATE_STORE);
    String other = usual.equals(ROCKS_DB) ? HEAP : ROCKS_DB;
    String store = request.condition().has(Condition.Change.OTHER_STATE_BACKEND) ? other : usual;
    session.conf().set(Queries.STATE_STORE, store);
    session.conf().set(Queries.PARTITIONS, request.parallelism());
    session.conf().set("spark.sql.leafNodeDefaultParallelism", request.parallelism());
    SparkSession.setActiveSession(session);
    // Or a task of a test that is past its time limit would keep a core from all later tests.
    session.sparkContext().setInterruptOnCancel(true);
    this.queries = new Queries(request, store);
    PlanHook.listen(queries::planned);
  }

  public SparkSession session() {
    return session;
  }

  /** A folder that is deleted when the run ends. */
  public Path folder() {
    return folder;
  }

  public Queries queries() {
    return queries;
  }

  public Transcript transcript() {
    return transcript;
  }

  @Override
  public Throwable explain(Throwable failure) {
    return transcript.explain(failure, describe());
  }

  @Override
  public String describe() {
    return queries.describe();
  }

  @Override
  public void abort() {
    if (!session.sparkContext().isStopped()) {
      session.sparkContext().cancelAllJobs();
    }
  }

  @Override
  public Observation finish() {
    try {
      stopQueries();
      return queries.finish();
    } finally {
      try {
        release();
      } finally {
        endTurn.run();
      }
    }
  }

  private void stopQueries() {
    List<StreamingQuery> running =
        Execution.active(session).stream()
            .map(Execution::query)
            .filter(query -> !startedEarlier.contains(query.runId()))
            .toList();
    for (StreamingQuery query : running) {
      try {
        query.stop();
      } catch (TimeoutException e) {
        throw new IllegalStateException("A streaming query did not stop: " + query.name(), e);
      }
    }
  }

  private void release() {
    PlanHook.listen(null);
    if (startedEarlier.isEmpty()) {
      Stores.unloadAll();
    }
    if (!session.sparkContext().isStopped()) {
      before.restore();
      session.catalog().clearCache();
      // Or the next test's awaitAnyTermination() would return at once.
      session.streams().resetTerminated();
    }
    Folders.tryToDelete(folder);
  }
}
