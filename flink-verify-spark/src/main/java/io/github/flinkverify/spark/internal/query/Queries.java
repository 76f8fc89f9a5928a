package io.github.flinkverify.spark.internal.query;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.check.production.StateForecasts;
import io.github.flinkverify.spark.internal.spark.Execution;
import io.github.flinkverify.spark.internal.spark.PhysicalPlan;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.SinkInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Watches all that Spark executes during one run of a test. */
public final class Queries {

  /** The setting that gives stateful operators their parallelism. */
  public static final String PARTITIONS = "spark.sql.shuffle.partitions";

  /** The setting that chooses between the heap and RocksDB. */
  public static final String STATE_STORE = "spark.sql.streaming.stateStore.providerClass";

  private final RunRequest request;
  private final String stateStore;
  private final Map<String, QueryWatch> byCheckpoint = new LinkedHashMap<>();
  private final List<Omission> omissions = new CopyOnWriteArrayList<>();
  private volatile int batchPartitions;

  /** Watches a run whose session has been given this state store. */
  public Queries(RunRequest request, String stateStore) {
    this.request = request;
    this.stateStore = stateStore;
  }

  /** Hears of a plan just before it runs, on whichever thread made it. */
  public void planned(PhysicalPlan plan) {
    Optional<Execution> query = plan.query();
    if (query.isPresent()) {
      watch(query.get()).planned(query.get(), plan);
    } else {
      batchPartitions = Math.max(batchPartitions, Integer.parseInt(plan.setting(PARTITIONS)));
    }
  }

  /** The watch on the query that this is a start of. */
  public synchronized QueryWatch watch(Execution execution) {
    int next = byCheckpoint.size();
    return byCheckpoint.computeIfAbsent(
        execution.checkpoint(), checkpoint -> new QueryWatch(request, next, execution));
  }

  /** The streaming queries so far, in the order of their start. */
  public synchronized List<QueryWatch> all() {
    return List.copyOf(byCheckpoint.values());
  }

  /** Notes a condition that could not be applied. */
  public void add(Omission omission) {
    omissions.add(omission);
  }

  /** Where each query stands. */
  public String describe() {
    return all().stream().map(QueryWatch::describe).collect(joining("\n"));
  }

  /** All that was seen. The queries must have stopped, or be idle. */
  public Observation finish() {
    List<QueryWatch> queries = all();
    if (queries.isEmpty()) {
      Operator whole =
          new Operator(
              "batch",
              "batch",
              null,
              batchPartitions,
              List.of(),
              0,
              0,
              0,
              null,
              List.of(),
              List.of());
      return batchPartitions == 0
          ? Observation.NONE
          : new Observation(
              List.of(new Job("batch", 0, 0, List.of(whole), List.of())),
              Limits.ofBatch(),
              List.of());
    }
    List<Job> jobs = new ArrayList<>();
    List<Omission> all = new ArrayList<>(omissions);
    List<String> notices = new ArrayList<>();
    for (QueryWatch query : queries) {
      int partitions = Integer.parseInt(query.firstStart().setting(PARTITIONS));
      if (partitions != request.parallelism()) {
        notices.add("The test set " + PARTITIONS + " to " + partitions + ", and that was kept.");
      }
      if (partitions == 1 && request.parallelism() > 1) {
        all.add(Omission.inconclusive(Check.PARALLELISM, "the test set " + PARTITIONS + " to 1"));
      }
      if (request.condition().has(Condition.Change.OTHER_STATE_BACKEND)
          && query.holdsState()
          && query.firstStart().setting(STATE_STORE).equals(stateStore)) {
        query.add(
            new Evidence.Applied(
                "",
                Check.STATE_BACKEND.id(),
                "for " + query.name(),
                "the state of "
                    + query.name()
                    + " in "
                    + stateStore.substring(stateStore.lastIndexOf('.') + 1)));
      }
      jobs.add(StateForecasts.withForecasts(query.finish(partitions), request.settings()));
      all.addAll(query.omissions());
    }
    all.addAll(Limits.of(queries, request, stateStore));
    // Restoring a baseline takes a batch of our own, in which complete mode writes its table again.
    List<SinkInput> sinks =
        request.condition().baseline() == null
            ? queries.stream().map(QueryWatch::written).toList()
            : List.of();
    return new Observation(jobs, all, notices.stream().distinct().toList(), sinks);
  }
}
