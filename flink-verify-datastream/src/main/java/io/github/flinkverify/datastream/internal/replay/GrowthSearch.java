package io.github.flinkverify.datastream.internal.replay;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.copy.CopyFailure;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorCopy;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.datastream.internal.replay.input.GrownInput;
import io.github.flinkverify.datastream.internal.replay.input.Role;
import io.github.flinkverify.datastream.internal.state.Advice;
import io.github.flinkverify.spi.observation.GrownState;
import io.github.flinkverify.spi.observation.GrowthTried;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.observation.TimersPending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tries the ways in which production goes on, and reports each state's curve under the first that
 * makes it grow.
 */
final class GrowthSearch {
  private static final Set<Role> SAME_IDS = Set.of(Role.TIME, Role.COUNTER);
  private static final Set<Role> SAME_KEYS = Set.of(Role.TIME, Role.COUNTER, Role.PASSING_ID);
  private static final int ROUNDS_PER_HORIZON = 8;
  private static final int CHECKPOINTS = 2_048;
  private static final int RESTORES = 8;
  private static final int LONG_INPUT = 200;
  // A run that had to stop sooner than this is not worth a warning.
  private static final int FEWEST_ROUNDS = 32;
  private static final int PAUSES = 40;
  private static final long YEAR = Duration.ofDays(365).toMillis();

  private final Replay replay;
  private final List<Original> keepers;
  private final Map<List<Object>, GrownState> states = new LinkedHashMap<>();
  private final IdentityHashMap<Original, String> doubts = new IdentityHashMap<>();
  private final Map<Long, List<GrowthRun.Curve>> renewable = new TreeMap<>();
  private final Set<Original> reached = Collections.newSetFromMap(new IdentityHashMap<>());

  private boolean spent;

  GrowthSearch(Replay replay, List<Original> keepers) {
    this.replay = replay;
    this.keepers = keepers;
  }

  void run() throws Exception {
    Set<Role> present = replay.input.grown().roles();
    Set<Role> accepted = SAME_KEYS;
    if (!stretch(SAME_KEYS) && present.contains(Role.PASSING_ID)) {
      accepted = SAME_IDS;
      stretch(SAME_IDS);
    } else if (!spent
        && present.contains(Role.PASSING_ID)
        && states.values().stream().anyMatch(it -> it.growsWithoutEnd() && it.gainsKeys())) {
      underTheSameIds();
    }
    if (spent) {
      keepers.forEach(it ->
          doubts.putIfAbsent(
              it, "its copy had too much work to do for the input to be grown far enough"));
    } else {
      otherWays(accepted);
    }
    withoutEvents();
    afterSilence();
    states.values().forEach(replay::report);
    for (Original keeper : keepers) {
      String doubt =
          doubts.getOrDefault(
              keeper, reached.contains(keeper) ? null : "the grown input does not reach it");
      replay.report(new GrowthTried(keeper.label(), doubt == null));
      if (doubt != null) {
        replay.omit(Check.STATE_GROWTH, keeper.label(), Omission.Cause.INCONCLUSIVE, doubt);
      }
    }
  }

  private void otherWays(Set<Role> accepted) throws Exception {
    for (Map.Entry<Long, List<GrowthRun.Curve>> pace : renewable.entrySet()) {
      keepBusy(accepted, pace.getKey(), pace.getValue());
    }
    Set<Role> moving = EnumSet.copyOf(accepted);
    for (Role ids : List.of(Role.LASTING_ID, Role.LIKELY_ID)) {
      if (moving.add(ids) && replay.input.grown().roles().contains(ids)) {
        stretch(Set.copyOf(moving));
      }
    }
  }

  /** Goes on for years. Returns false if the job rejects what was invented, which is no fault. */
  private boolean stretch(Set<Role> moving) throws Exception {
    try (Continuation years = new Continuation(replay, keepers, moving, 0)) {
      if (years.isSpent()) {
        spent = true;
      }
      Set<Original> stalled = Collections.newSetFromMap(new IdentityHashMap<>());
      for (OperatorCopy copy : years.run.job().copies()) {
        if (copy.recordsIn() >= years.run.rounds() / 2) {
          reached.add(copy.original());
        }
        if (years.run.isStalled(copy)) {
          stalled.add(copy.original());
        }
      }
      stalled.forEach(it -> doubts.put(it, "its event time does not follow the grown input"));
      List<GrowthRun.Curve> curves =
          years.run.curves().stream().filter(it -> !stalled.contains(it.original)).toList();
      Set<List<Object>> acquitted = levelOffIfRisingNumbersGoOn(curves, moving, 0);
      for (GrowthRun.Curve curve : curves) {
        long horizon = years.run.horizon(curve);
        if (!states.containsKey(curve.id())
            && horizon > 0
            && curve.kind == StateHistory.Kind.KEYED
            && !GrownState.growsWithoutEnd(curve.points)) {
          GrownInput input = replay.input.grown();
          renewable
              .computeIfAbsent(
                  Math.max(input.period(), input.onGrain(horizon / ROUNDS_PER_HORIZON)),
                  pace -> new ArrayList<>())
              .add(curve);
        }
        if (!acquitted.contains(curve.id())
            && !(years.isSpent() && years.run.rounds() < FEWEST_ROUNDS)) {
          keep(years.run, curve, GrownState.Course.STRETCHED, years.isFarEnough(curve));
        }
      }
      return true;
    } catch (CopyFailure e) {
      String reason =
          "the job rejects the grown input, with " + Replay.thrown(e, replay.settings).exception();
      keepers.forEach(keeper -> doubts.putIfAbsent(keeper, reason));
      return false;
    }
  }

  /** State that grows both with new keys and under the same ones leaks whatever the keys are. */
  private void underTheSameIds() throws Exception {
    try (Continuation years = new Continuation(replay, keepers, SAME_IDS, 0)) {
      List<GrowthRun.Curve> both =
          years.run.curves().stream()
              .filter(it -> isSettled(it) && requireNonNull(states.get(it.id())).gainsKeys())
              .toList();
      for (GrowthRun.Curve curve : both) {
        GrownState state =
            state(years.run, curve, GrownState.Course.STRETCHED, years.isFarEnough(curve));
        if (state.growsWithoutEnd()
            && !state.gainsKeys()
            && state.farEnough()
            && state.retention() == StateHistory.Retention.UNLIMITED) {
          states.put(curve.id(), state);
        }
      }
    } catch (CopyFailure e) {
      // A job may refuse an id that it has seen.
    }
  }

  /** A job may drop old entries by a number that was not known for a time. */
  private Set<List<Object>> levelOffIfRisingNumbersGoOn(
      List<GrowthRun.Curve> curves, Set<Role> moving, long period) throws Exception {
    List<GrowthRun.Curve> growing =
        curves.stream()
            .filter(it -> GrownState.growsWithoutEnd(it.points) && !isSettled(it))
            .toList();
    if (growing.isEmpty() || !replay.input.grown().roles().contains(Role.RISING)) {
      return Set.of();
    }
    Set<Role> more = EnumSet.of(Role.RISING);
    more.addAll(moving);
    try (Continuation again = new Continuation(replay, originals(growing), more, period)) {
      return again.run.curves().stream()
          .filter(it -> !GrownState.growsWithoutEnd(it.points))
          .map(GrowthRun.Curve::id)
          .filter(id -> growing.stream().anyMatch(it -> it.id().equals(id)))
          .collect(toSet());
    } catch (CopyFailure e) {
      return Set.of();
    }
  }

  /**
   * Keeps each key too busy for its time to live or timer to run out, and then lets that happen.
   */
  private void keepBusy(Set<Role> moving, long period, List<GrowthRun.Curve> candidates)
      throws Exception {
    Set<List<Object>> ids = candidates.stream().map(GrowthRun.Curve::id).collect(toSet());
    try (Continuation busy = new Continuation(replay, originals(candidates), moving, period)) {
      List<GrowthRun.Curve> growing =
          busy.run.curves().stream()
              .filter(it ->
                  ids.contains(it.id())
                      && GrownState.growsWithoutEnd(it.points)
                      && busy.isFarEnough(it))
              .toList();
      Set<List<Object>> acquitted = levelOffIfRisingNumbersGoOn(growing, moving, period);
      Map<GrowthRun.Curve, GrownState> before = new LinkedHashMap<>();
      for (GrowthRun.Curve curve : growing) {
        before.put(curve, state(busy.run, curve, GrownState.Course.BUSY, true));
      }
      // What is still there afterwards has a longer limit of its own, which the stretched input has
      // shown.
      busy.run.pause(2 * (period + growing.stream().mapToLong(busy.run::horizon).max().orElse(0)));
      busy.run.sample(busy.run.rounds() + 1);
      before.forEach((curve, state) -> {
        if (!acquitted.contains(curve.id())
            && !state.gainsKeys()
            && curve.last().size().bytes() < state.last().size().bytes() / 2) {
          keep(curve, state);
        }
      });
    } catch (CopyFailure | Work.Spent e) {
      candidates.forEach(
          it -> doubts.putIfAbsent(it.original, "its copy stopped while its keys were kept busy"));
    }
  }

  /**
   * Takes checkpoint after checkpoint, and then restore after restore, with no event between them.
   */
  private void withoutEvents() throws Exception {
    List<Original> listers =
        keepers.stream()
            .filter(it -> it.has(Behaviour.Trait.USER_CODE) && it.log().hasListState())
            .toList();
    for (GrownState.Course course :
        listers.isEmpty()
            ? List.<GrownState.Course>of()
            : List.of(GrownState.Course.CHECKPOINTS, GrownState.Course.RESTORES)) {
      try (GrowthRun run = new GrowthRun(replay, listers, SAME_IDS)) {
        run.round(0);
        boolean restores = course == GrownState.Course.RESTORES;
        for (int step = 2; step <= (restores ? RESTORES : CHECKPOINTS); step++) {
          if (restores) {
            run.job().restore(true);
          }
          run.job().checkpoint();
          if (step % Math.max(1, Integer.highestOneBit(step) / 4) == 0) {
            run.sample(step);
          }
          if (step >= RESTORES
              && Integer.bitCount(step) == 1
              && run.curves().stream()
                  .noneMatch(it ->
                      GrownState.isGrowing(it.points) && it.last().size().bytes() < 1 << 20)) {
            break;
          }
        }
        for (GrowthRun.Curve curve : run.curves()) {
          GrownState known = states.get(curve.id());
          if (curve.kind == StateHistory.Kind.OPERATOR
              && GrownState.growsWithoutEnd(curve.points)
              && (known == null || known.course() != GrownState.Course.CHECKPOINTS)) {
            states.put(curve.id(), state(run, curve, course, true));
          }
        }
      } catch (CopyFailure | Work.Spent e) {
        listers.forEach(
            it -> doubts.putIfAbsent(it, "its copy stopped at a checkpoint or a restore"));
      }
    }
  }

  /**
   * Shows what timers that were still pending in the observed run would have released of a long
   * input.
   */
  private void afterSilence() throws Exception {
    List<Original> pending =
        keepers.stream()
            .filter(it ->
                it.log().probe().recordsIn() * it.node().parallelism() >= LONG_INPUT
                    && replay.observed.evidence().contains(new TimersPending(it.label())))
            .toList();
    if (pending.isEmpty()) {
      return;
    }
    try (GrowthRun run = new GrowthRun(replay, pending, SAME_IDS)) {
      run.round(0);
      try {
        for (int i = 0; i < PAUSES; i++) {
          run.pause(YEAR);
        }
      } catch (Work.Spent e) {
        // Timers that go on setting timers have released what they ever will.
      }
      run.sample(2);
      for (GrowthRun.Curve curve : run.curves()) {
        replay.report(state(run, curve, GrownState.Course.SILENCE, true));
      }
    } catch (CopyFailure e) {
      pending.forEach(
          it -> doubts.putIfAbsent(it, "its copy stopped while its pending timers fired"));
    }
  }

  private void keep(
      GrowthRun run, GrowthRun.Curve curve, GrownState.Course course, boolean farEnough)
      throws Exception {
    if (curve.points.stream().anyMatch(point -> point.size().entries() > 0)) {
      keep(curve, state(run, curve, course, farEnough));
    }
  }

  private void keep(GrowthRun.Curve curve, GrownState state) {
    Original original = curve.original;
    if (!state.growsWithoutEnd()) {
      states.putIfAbsent(curve.id(), state);
    } else if (replay.plan.withUpstream(List.of(original)).stream()
        .anyMatch(it -> it.has(Behaviour.Trait.SYSTEM_CLOCK))) {
      doubts.put(original, "it may release state by the machine's clock, which a copy cannot move");
    } else if (!replay.input.grown().hasDates()
        && replay.plan.withUpstream(List.of(original)).stream()
            .anyMatch(it -> it.has(Behaviour.Trait.PARSES_TIMES))) {
      doubts.put(
          original, "it may release state by a time whose notation flink-verify does not know");
    } else if (!replay.input.isWhole()
        && !GrowthTrial.wasGrowing(replay.observed.operators().get(original.index()))) {
      doubts.put(
          original, "its state grows with the start of the test's input, and not with all of it");
    } else if (!isSettled(curve)) {
      states.put(curve.id(), state);
    }
  }

  private boolean isSettled(GrowthRun.Curve curve) {
    return states.containsKey(curve.id()) && states.get(curve.id()).growsWithoutEnd();
  }

  private GrownState state(
      GrowthRun run, GrowthRun.Curve curve, GrownState.Course course, boolean farEnough)
      throws Exception {
    Advice advice = curve.original.log().probe().advice();
    // On the heap Flink drops the time to live of asynchronous state, which the job's own backend
    // may keep.
    boolean expires =
        curve.ttl == 0
            && replay.observed.operators().get(curve.original.index()).states().stream()
                .anyMatch(it ->
                    it.name().equals(curve.name)
                        && it.retention() == StateHistory.Retention.EXPIRES);
    GrownInput input = replay.input.grown();
    return new GrownState(
        curve.original.label(),
        curve.name,
        curve.kind,
        expires ? StateHistory.Retention.EXPIRES : advice.retention(curve.name, curve.kind),
        course,
        List.copyOf(curve.points),
        run.horizon(curve),
        farEnough,
        new GrownState.Input(
            input.size(),
            input.names(role -> role.isId() && run.moving().contains(role), replay::text),
            Doubts.about(replay, curve, run.moving(), course),
            run.examples()),
        advice.remedy(curve.name, curve.kind));
  }

  private static List<Original> originals(List<GrowthRun.Curve> curves) {
    return curves.stream().map(it -> it.original).distinct().toList();
  }
}
