package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.ForStTables;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.util.function.RunnableWithException;

/**
 * What each check can say of one operator instance. A check has seen all of it only once that has
 * been established, and no longer after one of our probes has failed.
 */
public final class Examination {

  /** The checks that rest on what the probes see. */
  public static final List<Check> PROBED =
      List.of(
          Check.LATE_EVENTS,
          Check.STALLED_WATERMARK,
          Check.STATE_GROWTH,
          Check.UNSTABLE_KEY,
          Check.SERIALIZATION);

  private static final List<Check> NEED_TO_KNOW_IT =
      List.of(Check.LATE_EVENTS, Check.STALLED_WATERMARK, Check.STATE_GROWTH);

  private final OperatorProbe probe;
  private final Set<Check> complete = ConcurrentHashMap.newKeySet();
  private final Map<Check, String> unsupported = new ConcurrentHashMap<>();
  private final Map<Check, Omission> failures = new ConcurrentHashMap<>();
  private boolean recognised;
  private volatile boolean heldState;

  Examination(OperatorProbe probe) {
    this.probe = probe;
  }

  /**
   * Declares, by the time the operator has opened, that what it does with time and state is known.
   */
  public void recognise() {
    recognised = true;
  }

  /**
   * Runs work of ours on the job's thread. If that throws, the job goes on and the checks are not
   * run.
   *
   * @return whether it succeeded
   */
  public boolean guard(List<Check> checks, RunnableWithException work) {
    try {
      work.run();
      return true;
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      failed(checks, e);
      return false;
    }
  }

  /** Notes an exception of ours that has kept some checks from seeing the operator. */
  public void failed(List<Check> checks, Throwable failure) {
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    checks.forEach(check -> failures.putIfAbsent(check, Omission.ownFailure(check.id(), failure)));
  }

  void opened() {
    Object operator = probe.operator();
    heldState = StateScan.isStateful(operator);
    complete.addAll(PROBED);
    if (!States.isKeyed(operator) && States.isReadable(operator)) {
      complete.add(Check.STATE_BACKEND);
    }
    if (!isKnown(operator)) {
      String reason =
          OperatorKinds.isSql(operator) && !OperatorSupports.knowSql()
              ? "flink-verify-table is not on the test classpath"
              : "flink-verify does not know what "
                  + className(operator)
                  + " does with state and time";
      NEED_TO_KNOW_IT.forEach(check -> unsupported.put(check, reason));
    }
    if (!States.isReadable(operator) && !probe.task().job().plan().isBatch()) {
      Stream.of(Check.STATE_GROWTH, Check.SERIALIZATION)
          .forEach(check -> unsupported.put(check, "flink-verify cannot read its state backend"));
    }
    Node node = probe.node();
    boolean connector =
        node.isSource() ? heldState : Graphs.storesWriterState(Graphs.sink(node.factory()));
    if (connector && node.runsUsersCode() && !probe.task().job().plan().isBatch()) {
      probe.task().job().report(new Evidence.HoldsConnectorState(node.label()));
    }
  }

  // A function may ask for its state at any record, so only the end shows that it has none.
  void closed() {
    Object operator = probe.operator();
    if (States.isReadable(operator)
        && States.keyedStates(operator).isEmpty()
        && ForStTables.of(operator).isEmpty()
        && States.timers(operator).isEmpty()
        && States.heapTables(States.keyedBackend(operator)).isEmpty()
        && isKnown(operator)) {
      complete.add(Check.STATE_BACKEND);
    }
  }

  boolean isComplete(Check check) {
    return complete.contains(check)
        && !unsupported.containsKey(check)
        && !failures.containsKey(check);
  }

  /** Why it is not complete. In batch mode that goes without saying, but for failures. */
  Stream<Omission> omissions() {
    Stream<Omission> unknown =
        probe.task().job().plan().isBatch()
            ? Stream.of()
            : unsupported.entrySet().stream()
                .map(it -> Omission.unsupported(it.getKey(), it.getValue()));
    return Stream.concat(failures.values().stream(), unknown)
        .map(it -> it.of("for \"" + probe.node().label() + "\""));
  }

  /** Whether it had anywhere to keep state when it opened. */
  boolean heldState() {
    return heldState;
  }

  private boolean isKnown(Object operator) {
    if (recognised || probe.node().role() == Node.Role.COLLECTOR) {
      return true;
    }
    // Much of SQL is functions in ordinary operators, and they drop late rows themselves.
    if (OperatorKinds.isSql(operator) && !probe.node().isSource()) {
      return false;
    }
    return OperatorKinds.dropsNothing(operator)
        || (States.isReadable(operator)
            && !heldState
            && !OperatorKinds.handlesTimeOrSnapshots(operator));
  }

  private static String className(Object operator) {
    Object code = Operators.userCode(operator);
    return (code != null && OperatorKinds.dropsNothing(operator) ? code : operator)
        .getClass()
        .getName();
  }
}
