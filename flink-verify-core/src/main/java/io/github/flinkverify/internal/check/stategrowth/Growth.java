package io.github.flinkverify.internal.check.stategrowth;

import io.github.flinkverify.spi.observation.StateHistory;
import java.util.List;
import java.util.Optional;

/**
 * How a state grew over the second half of one curve.
 *
 * @param events the length of the curve
 * @param longEnough whether the input was long enough to tell growth from a slow start
 */
record Growth(Cause cause, long events, double bytesPerEvent, boolean longEnough) {

  static final int ENOUGH_EVENTS = 200;
  private static final int ENOUGH_PER_KEY = 4;
  // With this many events for each key, a shorter input tells as much.
  private static final int AMPLE_PER_KEY = 20;
  private static final int AMPLE_EVENTS = 50;
  private static final int NOISE_BYTES = 16;

  /** What drives the growth. */
  enum Cause {
    SAME_KEYS,
    KEY_FOR_MOST_EVENTS,
    KEY_FOR_SOME_EVENTS
  }

  /** The growth of what stays unreleased, if that was still growing at the end of the curve. */
  static Optional<Growth> of(
      List<StateHistory.Sample> curve,
      StateHistory.Size unreleased,
      boolean sameKeys,
      boolean newKeys) {
    StateHistory.Sample last = curve.get(curve.size() - 1);
    long events = last.events();
    if (events < 2 || unreleased.entries() == 0) {
      return Optional.empty();
    }
    // The last timers can add to a state as well as release it.
    StateHistory.Size end = unreleased.bytes() > last.size().bytes() ? unreleased : last.size();
    StateHistory.Size half = StateHistory.sizeAt(curve, events * 0.5);
    StateHistory.Size late = StateHistory.sizeAt(curve, events * 0.75);
    double rate =
        Math.min((double) unreleased.bytes(), 2.0 * (end.bytes() - half.bytes())) / events;

    double keysOverall = (double) unreleased.keys() / events;
    double keysLately =
        Math.min(
            (end.keys() - half.keys()) / (events * 0.5),
            (end.keys() - late.keys()) / (events * 0.25));
    if (newKeys && keysOverall > 0.5 && (events >= ENOUGH_EVENTS || keysLately > 0.5)) {
      return Optional.of(
          new Growth(Cause.KEY_FOR_MOST_EVENTS, events, rate, events >= ENOUGH_EVENTS));
    }
    if (sameKeys
        && events >= ENOUGH_PER_KEY * Math.max(1, end.keys())
        && growsPerKey(half, late, end, unreleased)
        && !isEmptiedNowAndThen(curve, events)) {
      long perKey = events / Math.max(1, end.keys());
      boolean longEnough =
          events >= ENOUGH_EVENTS || (events >= AMPLE_EVENTS && perKey >= AMPLE_PER_KEY);
      return Optional.of(new Growth(Cause.SAME_KEYS, events, rate, longEnough));
    }
    boolean steady =
        keysLately > 0.75 * keysOverall && unreleased.keys() >= end.keys() - half.keys();
    if (newKeys && steady && half.keys() > 0 && unreleased.keys() >= AMPLE_PER_KEY) {
      return Optional.of(new Growth(Cause.KEY_FOR_SOME_EVENTS, events, rate, false));
    }
    return Optional.empty();
  }

  // Steady growth doubles a key's share over the second half, and half of that comes in the last
  // quarter. The margins leave room for the key's own bytes, and for growth in steps.
  private static boolean growsPerKey(
      StateHistory.Size half,
      StateHistory.Size late,
      StateHistory.Size end,
      StateHistory.Size unreleased) {
    long added = end.bytes() - half.bytes();
    return half.entries() > 0
        && added >= NOISE_BYTES
        && unreleased.bytes() >= 0.9 * added
        && perKey(end) >= 1.25 * perKey(half)
        && perKey(end) - perKey(late) >= 0.3 * (perKey(end) - perKey(half));
  }

  // A buffer that fills and is flushed can happen to be filling when the input ends.
  private static boolean isEmptiedNowAndThen(List<StateHistory.Sample> curve, long events) {
    long peak = 0;
    for (StateHistory.Sample sample : curve) {
      if (sample.events() > events / 8 && sample.size().bytes() < 0.75 * peak) {
        return true;
      }
      peak = Math.max(peak, sample.size().bytes());
    }
    return false;
  }

  private static double perKey(StateHistory.Size size) {
    return (double) size.bytes() / Math.max(1, size.keys());
  }
}
