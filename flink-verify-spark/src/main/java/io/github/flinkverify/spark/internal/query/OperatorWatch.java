package io.github.flinkverify.spark.internal.query;

import io.github.flinkverify.Check;
import io.github.flinkverify.spark.internal.spark.OperatorInput;
import io.github.flinkverify.spark.internal.spark.PhysicalPlan;
import io.github.flinkverify.spark.internal.spark.StatefulNode;
import io.github.flinkverify.spark.internal.spark.Stores;
import io.github.flinkverify.spark.internal.spark.Tap;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.LatenessRecorder;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.observation.Unreleased;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows one stateful operator through the batches of its query. */
final class OperatorWatch {

  private static final String OTHER_FIX = "correct the results later with a batch job";
  // Each sample reads the whole state, so they are taken at growing intervals.
  private static final double SAMPLE_SPACING = 1.05;
  private static final int BATCHES_TO_SEE_GROWTH = 4;

  private final String label;
  private final StatefulNode first;
  private final List<NamedState> holdings;
  private final List<InputWatch> inflows;
  private final List<StateCurves> curves;
  private final OutputWatch outflow = new OutputWatch(null);
  private final LatenessRecorder lateness = new LatenessRecorder();
  private final Renewals renewals = new Renewals();
  private int batchesWithRows;
  private long sampledAt;
  private @Nullable String unreadable;

  OperatorWatch(String label, StatefulNode node, Settings settings) {
    this.label = label;
    this.first = node;
    this.holdings = NamedState.of(node);
    this.inflows =
        node.inlets().stream()
            .map(inlet -> new InputWatch(settings, node.duplicateKey(inlet)))
            .toList();
    this.curves = holdings.stream().map(holding -> new StateCurves(inflows.size())).toList();
  }

  static String id(long operator) {
    return operator < 0 ? "input" : "state-" + operator;
  }

  String label() {
    return label;
  }

  List<Tap> tap(PhysicalPlan plan, StatefulNode node) {
    List<Tap> taps = new ArrayList<>(List.of(outflow.tap(plan, node.outlet())));
    List<OperatorInput> inlets = node.inlets();
    for (int i = 0; i < inlets.size(); i++) {
      taps.addAll(inflows.get(i).tap(plan, inlets.get(i), node.lateWatermark().orElse(0)));
    }
    return taps;
  }

  void closeBatch() {
    long arrived = 0;
    for (InputWatch inflow : inflows) {
      arrived += inflow.closeBatch(lateness);
    }
    batchesWithRows += arrived > 0 ? 1 : 0;
    outflow.closeBatch();
  }

  /** Its states as they were before the batch numbered {@code version}. */
  List<StateReader> states(UUID run, long version) {
    return holdings.stream()
        .map(it ->
            new StateReader(label, it, new Stores.Address(run, first.id(), it.store(), version)))
        .toList();
  }

  void sample(UUID run, long version, boolean last) {
    long rows = rowsIn();
    if (unreadable != null || !(last || rows == sampledAt || rows >= sampledAt * SAMPLE_SPACING)) {
      return;
    }
    sampledAt = rows;
    List<StateReader> states = states(run, version);
    try {
      for (int i = 0; i < states.size(); i++) {
        curves.get(i).add(inflows.stream().map(InputWatch::rows).toList(), states.get(i).size());
        if (holdings.get(i).timed()) {
          renewals.sample(states.get(i));
        }
        if (last) {
          curves.get(i).end(states.get(i).unreleased());
        }
      }
    } catch (RuntimeException e) {
      unreadable = Words.rootCause(e).toString();
    }
  }

  /**
   * What has been seen of it.
   *
   * @param droppedBySpark Spark's own count of late rows, which is taken after aggregation
   */
  Operator operator(int parallelism, long droppedBySpark, boolean scriptedWatermarks) {
    boolean windowed = inflows.stream().anyMatch(InputWatch::isWindowed);
    List<StateHistory> histories =
        IntStream.range(0, unreadable == null ? holdings.size() : 0)
            .mapToObj(i -> curves.get(i).history(holdings.get(i), windowed))
            .toList();
    return new Operator(
        id(first.id()),
        label,
        null,
        parallelism,
        first.upstream().stream().map(OperatorWatch::id).toList(),
        rowsIn(),
        outflow.rows(),
        outflow.digest(),
        lateness(windowed, droppedBySpark, scriptedWatermarks),
        histories,
        examinedFor());
  }

  private List<String> examinedFor() {
    return switch (first.kind()) {
      case GROUP_BY, DROP_DUPLICATES, DROP_DUPLICATES_WITHIN_WATERMARK, JOIN, GROUPS_WITH_STATE ->
          List.of(Check.LATE_EVENTS.id(), Check.STATE_GROWTH.id());
      case TRANSFORM_WITH_STATE -> List.of(Check.LATE_EVENTS.id());
      case OTHER -> List.of();
    };
  }

  List<Evidence> evidence() {
    List<Evidence> evidence = new ArrayList<>();
    if (first.followsTheClock()) {
      evidence.add(new Evidence.TimingDependent(label));
    }
    for (int i = 0; i < holdings.size() && unreadable == null; i++) {
      NamedState state = holdings.get(i);
      StateHistory.Size size = curves.get(i).last();
      Unreleased.Reason reason = whyUnreleased(state);
      if (reason != null && size.entries() > 0) {
        String remedy =
            reason == Unreleased.Reason.RENEWED_TIMEOUT
                ? "limit what a group holds, or set its timeout from its first row only."
                : state.remedy();
        evidence.add(
            new Unreleased(label, state.name(), reason, size.entries(), size.bytes(), remedy));
      }
    }
    return evidence;
  }

  private Unreleased.@Nullable Reason whyUnreleased(NamedState state) {
    if (state.expires()) {
      return null;
    }
    return switch (first.kind()) {
      case JOIN -> Unreleased.Reason.EVERY_RECORD;
      case DROP_DUPLICATES ->
          KeyNames.areFew(first.keyNames()) ? null : Unreleased.Reason.EVERY_KEY;
      case GROUP_BY -> KeyNames.areEndless(first.keyNames()) ? Unreleased.Reason.EVERY_KEY : null;
      case GROUPS_WITH_STATE -> renewals.alwaysGrew() ? Unreleased.Reason.RENEWED_TIMEOUT : null;
      case DROP_DUPLICATES_WITHIN_WATERMARK, TRANSFORM_WITH_STATE, OTHER -> null;
    };
  }

  private @Nullable Lateness lateness(
      boolean windowed, long droppedBySpark, boolean scriptedWatermarks) {
    Lateness.Terms terms =
        new Lateness.Terms(
            windowed ? "after their window had closed" : "behind the watermark", OTHER_FIX);
    Disorder disorder =
        inflows.stream()
            .map(inflow -> inflow.disorder(scriptedWatermarks))
            .reduce(Disorder.UNKNOWN, Disorder::merge);
    if (canBeLate()) {
      return lateness.lateness(disorder, true, terms);
    }
    // No tap could follow the rows, and Spark may have counted each once for every window.
    int copies = first.inlets().get(0).copies();
    long least = -Math.floorDiv(-droppedBySpark, copies);
    return least == 0
        ? null
        : new Lateness(
            rowsIn() / copies, least, false, 0, List.of(), disorder, List.of(), List.of(), terms);
  }

  List<Omission> omissions() {
    List<Omission> omissions = new ArrayList<>();
    String place = "at \"" + label + "\"";
    if (canBeLate() && inflows.stream().noneMatch(InputWatch::metWatermark)) {
      omissions.add(
          Omission.inconclusive(
                  Check.LATE_EVENTS, "no row came after its watermark had first moved")
              .of(place));
    }
    if (unreadable != null) {
      omissions.add(
          new Omission(
              Check.STATE_GROWTH.id(),
              place,
              Omission.Cause.OWN_FAILURE,
              "its state could not be read: " + unreadable));
    } else if (holdings.isEmpty()) {
      omissions.add(
          Omission.unsupported(
                  Check.STATE_GROWTH, "the state of this kind of operator is not measured")
              .of(place));
    } else if (batchesWithRows < BATCHES_TO_SEE_GROWTH
        && !holdings.stream().allMatch(NamedState::expires)) {
      omissions.add(
          Omission.inconclusive(
                  Check.STATE_GROWTH,
                  "its rows came in fewer than " + BATCHES_TO_SEE_GROWTH + " batches")
              .of("under the same keys " + place));
    }
    return omissions;
  }

  boolean needsRocksDb() {
    return first.kind() == StatefulNode.Kind.TRANSFORM_WITH_STATE;
  }

  private boolean canBeLate() {
    return inflows.stream().anyMatch(InputWatch::canBeLate);
  }

  private long rowsIn() {
    return inflows.stream().mapToLong(InputWatch::rows).sum();
  }
}
