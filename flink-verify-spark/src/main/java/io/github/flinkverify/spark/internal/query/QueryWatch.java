package io.github.flinkverify.spark.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.spark.internal.spark.Execution;
import io.github.flinkverify.spark.internal.spark.PhysicalPlan;
import io.github.flinkverify.spark.internal.spark.StatefulNode;
import io.github.flinkverify.spark.internal.spark.Tap;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.SinkInput;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.jspecify.annotations.Nullable;

/** Follows one streaming query, through every restart from its checkpoint. */
public final class QueryWatch {

  private final RunRequest request;
  private final int index;
  private final Execution first;
  private final List<Execution> executions = new ArrayList<>();
  // Downstream first, as in the plan and in progress reports.
  private final Map<Long, OperatorWatch> operators = new LinkedHashMap<>();
  private final List<Tap> taps = new ArrayList<>();
  private final OutputWatch written;
  private final List<Evidence> evidence = new ArrayList<>();
  private long batch = -1;
  private @Nullable Object attempt;
  private @Nullable Script script;

  /** What only the script that drives a query knows of it. */
  public interface Script {

    /** Whether the test handed the query over to be started, so that it can be restarted. */
    boolean canRestart();

    /** Whether a step came after one with rows, so that there is a middle to restart in. */
    boolean hasMiddle();

    boolean setWatermarks();

    long rowsSent();

    long digestSent();
  }

  QueryWatch(RunRequest request, int index, Execution execution) {
    this.request = request;
    this.index = index;
    this.first = execution;
    this.written = new OutputWatch(request.settings());
  }

  /** Its place among the test's queries, in the order of their start. */
  public int index() {
    return index;
  }

  public String name() {
    String name = first.query().name();
    return name == null ? "query " + (index + 1) : name;
  }

  public synchronized void drivenBy(Script driver) {
    script = driver;
  }

  public synchronized void add(Evidence found) {
    evidence.add(found);
  }

  /** Notes a failure that the query has been put through. */
  public void crashed(String description) {
    add(new Evidence.Applied("", Check.RECOVERY.id(), Limits.RESTART.part(), description));
  }

  /** What reached its sink. It is whole once the query is finished. */
  synchronized SinkInput written() {
    return new SinkInput("output", written.rows(), written.records(), true);
  }

  synchronized @Nullable Script script() {
    return script;
  }

  Execution firstStart() {
    return first;
  }

  synchronized void planned(Execution execution, PhysicalPlan plan) {
    // Spark plans each batch a second time, with no watermark, only to describe it.
    if (execution.attempt().equals(attempt)) {
      return;
    }
    attempt = execution.attempt();
    long next = execution.batchId();
    // A replayed batch keeps its readings, so that its rows count once.
    if (next != batch && batch >= 0) {
      closeBatch(batch + 1, false);
    }
    batch = next;
    if (executions.isEmpty() || !run().equals(execution.query().runId())) {
      executions.add(execution);
      if (replaysItself()) {
        execution.replayEveryBatch();
        crashed("a replay of every batch");
      }
    }
    taps.add(written.tap(plan, plan.result()));
    List<StatefulNode> nodes = plan.statefulNodes();
    nodes.forEach(node -> operators.computeIfAbsent(node.id(), id -> watch(node)));
    nodes.forEach(node -> taps.addAll(operator(node.id()).tap(plan, node)));
  }

  /** Whether a replay can be had without a restart, for a query that the test started itself. */
  synchronized boolean canReplayItself() {
    return (script == null || !script.canRestart())
        && request.exactlyOnce()
        && first.writesWithForeachBatch();
  }

  private boolean replaysItself() {
    return canReplayItself() && !request.condition().crashes().isEmpty();
  }

  private OperatorWatch operator(long id) {
    return requireNonNull(operators.get(id));
  }

  private OperatorWatch watch(StatefulNode node) {
    String label = node.label();
    long namesakes = operators.values().stream().filter(it -> it.label().startsWith(label)).count();
    return new OperatorWatch(
        namesakes == 0 ? label : label + " " + (namesakes + 1), node, request.settings());
  }

  private void closeBatch(long version, boolean last) {
    taps.forEach(Tap::close);
    taps.clear();
    written.closeBatch();
    for (OperatorWatch operator : operators.values()) {
      operator.closeBatch();
      if (request.observed() == null) {
        operator.sample(run(), version, last);
      }
    }
  }

  private UUID run() {
    return executions.get(executions.size() - 1).query().runId();
  }

  /** Whether the latest batch gave rows to the sink. */
  public synchronized boolean wroteRows() {
    return written.flowedInThisBatch();
  }

  /** The states after the latest batch, upstream first. The query must be idle. */
  public synchronized List<StateReader> states() {
    List<StateReader> states = new ArrayList<>();
    operators.values().forEach(operator -> states.addAll(0, operator.states(run(), batch + 1)));
    return states;
  }

  synchronized boolean holdsState() {
    return !operators.isEmpty();
  }

  synchronized boolean needsRocksDb() {
    return operators.values().stream().anyMatch(OperatorWatch::needsRocksDb);
  }

  synchronized List<Omission> omissions() {
    return operators.values().stream().flatMap(operator -> operator.omissions().stream()).toList();
  }

  /** Where the query stands. */
  synchronized String describe() {
    if (executions.isEmpty()) {
      return name() + ": no batch has run";
    }
    long watermark = executions.get(executions.size() - 1).watermark();
    String standing = watermark == 0 ? "no watermark yet" : "watermark " + Words.time(watermark);
    return operators.values().stream()
        .map(operator -> ", " + operator.label())
        .collect(joining("", name() + ": batch " + batch + ", " + standing, ""));
  }

  /** Takes the last readings. The query must have stopped, or be idle. */
  synchronized Job finish(int parallelism) {
    NavigableMap<Long, StreamingQueryProgress> reports = reports();
    if (batch >= 0) {
      closeBatch(reports.isEmpty() ? 0 : reports.lastKey() + 1, true);
    }
    long input =
        script != null
            ? script.rowsSent()
            : reports.values().stream().mapToLong(StreamingQueryProgress::numInputRows).sum();
    List<Operator> all = new ArrayList<>();
    for (OperatorWatch operator : operators.values()) {
      int position = all.size();
      long dropped =
          reports.values().stream()
              .filter(report -> position < report.stateOperators().length)
              .mapToLong(report -> report.stateOperators()[position].numRowsDroppedByWatermark())
              .sum();
      evidence.addAll(operator.evidence());
      all.add(0, operator.operator(parallelism, dropped, script != null && script.setWatermarks()));
    }
    all.add(0, end("input", List.of(), parallelism, input, 0));
    String last = all.get(all.size() - 1).id();
    all.add(end("output", List.of(last), parallelism, written.rows(), written.digest()));
    long digest =
        script == null || request.condition().baseline() == null ? 0 : script.digestSent();
    return new Job(name(), input, digest, List.copyOf(all), List.copyOf(evidence));
  }

  private static Operator end(
      String name, List<String> inputs, int parallelism, long rows, long digest) {
    long in = inputs.isEmpty() ? 0 : rows;
    return new Operator(
        name,
        name,
        null,
        parallelism,
        inputs,
        in,
        rows,
        digest,
        null,
        List.of(),
        List.of(Check.LATE_EVENTS.id(), Check.STATE_GROWTH.id(), Check.STATE_BACKEND.id()));
  }

  /** The report of each batch that was committed. An idle query reports too, with no batch. */
  private NavigableMap<Long, StreamingQueryProgress> reports() {
    NavigableMap<Long, StreamingQueryProgress> reports = new TreeMap<>();
    executions.stream()
        .flatMap(execution -> Arrays.stream(execution.query().recentProgress()))
        .filter(report -> report.durationMs().containsKey("addBatch"))
        .forEach(report -> reports.put(report.batchId(), report));
    return reports;
  }
}
