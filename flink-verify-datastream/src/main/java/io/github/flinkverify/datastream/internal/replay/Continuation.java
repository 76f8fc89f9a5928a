package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.Work;
import io.github.flinkverify.datastream.internal.replay.input.GrownInput;
import io.github.flinkverify.datastream.internal.replay.input.Role;
import io.github.flinkverify.spi.observation.GrownState;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;

/**
 * Goes on with the test's input until no state grows any more, or until what still grows is far
 * beyond any limit that the job could have.
 */
final class Continuation implements AutoCloseable {
  private static final long DAY = 86_400_000;
  // Not a whole part of a day, so that the events come to fall on every hour and minute.
  private static final long WIDEST_GAP = Duration.ofHours(5).plusSeconds(67).toMillis();
  private static final int FASTEST_STRETCH = 16;
  private static final int SPARE_WORK = 300;
  private static final int FIRST_EVENTS = 256;
  private static final int FIRST_ROUNDS = 8;
  private static final int LIMIT = 1_024;
  private static final int LIMIT_IN_FLINK = 128;
  private static final int HORIZONS = 4;
  private static final long LONGEST_CYCLE = 400 * DAY;
  private static final long SHORTEST_RUN = 20 * DAY;

  final GrowthRun run;
  private final Replay replay;
  private final boolean stretched;
  private boolean heldBack;
  private boolean spent;

  /**
   * Runs to its end.
   *
   * @param period the time from one round to the next, or 0 to stretch it until the rounds span
   *     years
   * @throws CopyFailure if an operator rejects an invented record
   */
  Continuation(Replay replay, Collection<Original> operators, Set<Role> moving, long period)
      throws Exception {
    this.replay = replay;
    stretched = period == 0;
    run = new GrowthRun(replay, operators, moving);
    try {
      goOn(stretched ? replay.input.grown().period() : period);
    } catch (Work.Spent | ArithmeticException e) {
      // The curves say how far it got.
      heldBack = true;
      spent = e instanceof Work.Spent;
    } catch (Exception e) {
      run.close();
      throw e;
    }
  }

  /** Whether it stopped because the copies had taken as much work or memory as they may. */
  boolean isSpent() {
    return spent;
  }

  /** Whether a state that is still growing has had every chance to level off. */
  boolean isFarEnough(GrowthRun.Curve curve) {
    GrownState.Point last = curve.last();
    boolean own = curve.original.has(Behaviour.Trait.USER_CODE);
    long limit =
        2 * Math.max(own ? LIMIT : LIMIT_IN_FLINK, curve.original.behaviour().largestLimit());
    long keys = Math.max(1, last.size().keys());
    boolean many =
        last.step() >= limit
            || keys >= 2 * limit
            || (last.events() / keys >= 2 * limit && last.size().bytes() / keys >= 8 * limit);
    long horizon = run.horizon(curve);
    boolean longEnough =
        !stretched || !own || last.millis() >= (heldBack ? SHORTEST_RUN : LONGEST_CYCLE);
    return many && longEnough && last.millis() / HORIZONS >= horizon;
  }

  @Override
  public void close() {
    run.close();
  }

  private void goOn(long firstPeriod) throws Exception {
    GrownInput input = replay.input.grown();
    long widest = firstPeriod;
    long period = firstPeriod;
    long firstWork = 0;
    for (long goal = Math.max(FIRST_ROUNDS, Long.highestOneBit(2L * FIRST_EVENTS / input.size()));
        ;
        goal *= 2) {
      while (run.rounds() < goal) {

        long before = run.job().work().done();
        run.round(period);
        long work = run.job().work().done() - before;
        firstWork = run.rounds() == 1 ? work : firstWork;
        if (stretched && run.rounds() > 1) {
          // Each pause must outlast a timer or time to live, so that what it releases is told from
          // what it does not.
          widest =
              Math.max(
                  widest,
                  input.onGrain(
                      WIDEST_GAP * input.size() + Math.min(LONGEST_CYCLE, run.longestHorizon())));

          // A timer that sets the next one makes work in step with the time that passes.
          long stretch =
              Math.min(FASTEST_STRETCH, (SPARE_WORK + 3 * firstWork) / Math.max(1, work));
          period = Math.min(widest, period * Math.max(1, stretch));
          heldBack = period < widest && stretch <= 1;
        }
      }
      if ((!stretched || heldBack || period == widest)
          && run.curves().stream()
              .allMatch(it -> !GrownState.isGrowing(it.points) || isFarEnough(it))) {
        return;
      }
    }
  }
}
