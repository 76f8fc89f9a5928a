package io.github.flinkverify.spark.internal.script;

import io.github.flinkverify.spark.internal.query.QueryWatch;
import io.github.flinkverify.spark.internal.query.StateReader;
import io.github.flinkverify.spark.internal.session.SparkRun;
import io.github.flinkverify.spark.internal.spark.Execution;
import io.github.flinkverify.spark.internal.spark.InternalRows;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.jspecify.annotations.Nullable;

/** Takes the steps of one script, in all the queries that read its inputs. */
public final class QueryScriptRunner {

  private final SparkRun run;
  private final RunRequest request;
  private final ScriptedQueryInput feed;
  private final List<SteppedQuery> queries = new ArrayList<>();
  private final List<Disruptions> disruptions = new ArrayList<>();
  private final List<Runnable> afterStep = new ArrayList<>();
  private volatile boolean hasMiddle;
  private volatile boolean setWatermarks;

  public QueryScriptRunner(SparkRun run, RunRequest request) {
    this.run = run;
    this.request = request;
    Condition.Baseline stored = request.condition().baseline();
    this.feed = new ScriptedQueryInput(stored != null && !stored.storing());
  }

  public Source source(String name, Encoder<?> encoder) {
    return new Source(name, encoder.schema(), feed, request.parallelism());
  }

  public <T> Dataset<T> stream(Source source, Encoder<T> encoder) {
    return source.load(run.session()).as(encoder);
  }

  /** Starts a query, and has {@code collect} called at the end of every step. */
  public void start(DataStreamWriter<?> writer, Runnable collect) {
    if (feed.hasReleased() || (feed.hasBegun() && !queries.isEmpty())) {
      throw new IllegalStateException(
          "This query would miss the steps so far. Start every query before the first step.");
    }
    String folder = "checkpoint-" + run.queries().all().size();
    QueryLaunch launch = new QueryLaunch(run.session(), writer, run.folder().resolve(folder));
    Execution execution = launch.start();
    if (!isFed(execution)) {
      throw new IllegalArgumentException(
          "This query reads no input of the pipeline, so no step would move it. Start it yourself:"
              + " it is still checked.");
    }
    if (execution.writesToMemory()) {
      throw new IllegalArgumentException(
          "Spark cannot restart a query with a memory sink. Use Pipeline.output() in its place.");
    }
    SteppedQuery query = take(execution, launch);
    Condition.Baseline stored = request.condition().baseline();
    Baseline baseline =
        stored == null ? null : new Baseline(stored, run.queries(), this::emptyBatch);
    disruptions.add(new Disruptions(query, request, baseline));
    afterStep.add(collect);
    if (feed.hasBegun()) {
      surfacing(this::settle);
    }
  }

  /** Sends rows as one batch. With no query yet, they wait for the first one. */
  public <T> void send(String step, Source source, List<T> events, Encoder<T> encoder) {
    run.transcript().step(step);
    List<InternalRow> rows =
        InternalRows.encode(run.session(), withholds() ? List.of() : events, encoder);
    surfacing(() -> {
      begin(rows.size());
      feed.send(source, rows);
      settle();
    });
  }

  /** Moves the watermarks that a source feeds, and returns whether there are any. */
  public boolean advance(String step, Source source, long millis, boolean toTheEnd) {
    run.transcript().step(step);
    setWatermarks |= !toTheEnd;
    List<SteppedQuery> moved = new ArrayList<>();
    surfacing(() -> {
      begin(0);
      if (!queries.stream().allMatch(SteppedQuery::hasRunBatch)) {
        emptyBatch();
      }
      for (SteppedQuery query : queries) {
        if (query.raise(source, millis)) {
          query.advanceWatermark();
          moved.add(query);
        }
      }
      if (!moved.isEmpty()) {
        feed.tick();
        settle();
      }
    });
    return !moved.isEmpty();
  }

  public void crashAndRestore() {
    run.transcript().step("crash and restore");
    adoptQueries();
    if (queries.isEmpty() || !queries.stream().allMatch(SteppedQuery::canRestart)) {
      throw new IllegalStateException(
          "Only a query from Pipeline.output() or Pipeline.start() can be restarted.");
    }
    surfacing(() -> queries.forEach(query -> query.restart(checkpoint -> {})));
  }

  /** The states of every query of the test, once each has run a batch. */
  public List<StateReader> states() {
    adoptQueries();
    surfacing(() -> {
      queries.forEach(SteppedQuery::await);
      if (!queries.stream().allMatch(SteppedQuery::hasRunBatch)) {
        emptyBatch();
      }
    });
    return run.queries().all().stream().flatMap(query -> query.states().stream()).toList();
  }

  private void begin(int incoming) {
    adoptQueries();
    queries.forEach(SteppedQuery::await);
    hasMiddle |= feed.rows() > 0 && !queries.isEmpty();
    disruptions.forEach(it -> it.beforeStep(feed.rows(), incoming));
  }

  /** Waits for the batch that has been asked for, and for those that its watermark releases. */
  private void settle() {
    boolean again = !queries.isEmpty();
    while (again) {
      queries.forEach(SteppedQuery::await);
      disruptions.forEach(Disruptions::afterBatch);
      again = false;
      for (SteppedQuery query : queries) {
        again |= query.advanceWatermark();
      }
      if (again) {
        feed.tick();
      } else {
        feed.release();
      }
    }
    afterStep.forEach(Runnable::run);
  }

  private void emptyBatch() {
    feed.tick();
    queries.forEach(SteppedQuery::await);
  }

  /** Takes in the queries that the test has started itself, and lets go of those it has stopped. */
  private void adoptQueries() {
    queries.removeIf(SteppedQuery::wasStopped);
    for (Execution execution : Execution.active(run.session())) {
      if (isFed(execution) && queries.stream().noneMatch(query -> query.runs(execution))) {
        take(execution, null);
      }
    }
  }

  private boolean withholds() {
    return request.condition().has(Condition.Change.NO_INPUT);
  }

  private boolean isFed(Execution execution) {
    return execution.sources().stream()
        .anyMatch(table -> table instanceof Source source && source.readsFrom(feed));
  }

  private SteppedQuery take(Execution execution, @Nullable QueryLaunch launch) {
    QueryWatch watch = run.queries().watch(execution);
    SteppedQuery query = new SteppedQuery(execution, watch, launch);
    watch.drivenBy(new Facts(launch != null));
    if (withholds()) {
      watch.add(new Evidence.InputWithheld("input"));
    }
    queries.add(query);
    return query;
  }

  private static void surfacing(Runnable step) {
    try {
      step.run();
    } catch (Exception e) {
      // Scala throws checked exceptions without declaring them.
      if (e instanceof StreamingQueryException) {
        throw Failures.surface(e);
      }
      throw e;
    }
  }

  private final class Facts implements QueryWatch.Script {
    private final boolean canRestart;

    Facts(boolean canRestart) {
      this.canRestart = canRestart;
    }

    @Override
    public boolean canRestart() {
      return canRestart;
    }

    @Override
    public boolean hasMiddle() {
      return hasMiddle;
    }

    @Override
    public boolean setWatermarks() {
      return setWatermarks;
    }

    @Override
    public long rowsSent() {
      return feed.rows();
    }

    @Override
    public long digestSent() {
      return feed.digest();
    }
  }
}
