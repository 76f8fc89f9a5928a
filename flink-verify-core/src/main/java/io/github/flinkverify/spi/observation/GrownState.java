package io.github.flinkverify.spi.observation;

import java.util.List;

/**
 * The size of one state in a copy of its operator, as the test's input went on.
 *
 * @param retention what limits it beyond what the copy shows
 * @param curve its size at rising steps, four for each doubling
 * @param horizonMillis its time to live or else how far ahead its operator sets timers, or 0
 * @param farEnough whether a state that still grew had every chance to level off
 * @param remedy what would release it, as an instruction to the user
 */
public record GrownState(
    String operator,
    String state,
    StateHistory.Kind kind,
    StateHistory.Retention retention,
    Course course,
    List<Point> curve,
    long horizonMillis,
    boolean farEnough,
    Input input,
    String remedy)
    implements Evidence {
  private static final int NOISE_BYTES = 4;

  /** How the run went on, and so what a step is. */
  public enum Course {
    /** A step repeats the input, with pauses that widen until the run spans years. */
    STRETCHED,
    /** A step repeats the input, too soon for the state's time to live or timer to run out. */
    BUSY,
    /** After the input, a step is a checkpoint. */
    CHECKPOINTS,
    /** After the input, a step is a restore. */
    RESTORES,
    /** After the input, the one step is a silence of years. */
    SILENCE
  }

  /**
   * The size after a step.
   *
   * @param events the records that had reached the operator
   * @param millis the time that had passed, both in event time and on the clock
   */
  public record Point(long step, long events, long millis, StateHistory.Size size) {}

  /** A way in which grown input can differ from production's. */
  public enum Doubt {
    NONE,
    /** Some values were taken for ids only by their shape. */
    GUESSED_IDS,
    /**
     * Some records release the state, so it may grow only by what the test happens to leave open.
     */
    LEFT_OPEN,
    /** It levels off while the events come with no pause. */
    PAUSES
  }

  /**
   * What was made of the test's records.
   *
   * @param records how many there were
   * @param freshIds the fields that had fresh values in each repeat, or an example for one with no
   *     name
   * @param doubt why production's input may not grow the state as this did
   * @param examples the start of the first repeat
   */
  public record Input(long records, List<String> freshIds, Doubt doubt, List<String> examples) {}

  /** Whether all of a curve's last quarter lies above all of its first half. */
  public static boolean isGrowing(List<Point> curve) {
    long steps = curve.isEmpty() ? 0 : curve.get(curve.size() - 1).step();
    long before =
        curve.stream()
            .filter(it -> 2 * it.step() <= steps)
            .mapToLong(it -> it.size().bytes())
            .max()
            .orElse(0);
    return curve.stream()
            .filter(it -> 4 * it.step() >= 3 * steps)
            .mapToLong(it -> it.size().bytes())
            .min()
            .orElse(0)
        >= before + NOISE_BYTES;
  }

  /**
   * Whether a curve has grown over its last two doublings, by a byte a step or more, and is not
   * slowing down.
   */
  public static boolean growsWithoutEnd(List<Point> curve) {
    long steps = curve.isEmpty() ? 0 : curve.get(curve.size() - 1).step();
    long lately = at(curve, steps).size().bytes() - at(curve, steps / 2).size().bytes();
    long earlier = at(curve, steps / 2).size().bytes() - at(curve, steps / 4).size().bytes();
    return isGrowing(curve)
        && isGrowing(curve.stream().filter(it -> 2 * it.step() <= steps).toList())
        && lately >= steps / 2
        && lately >= 1.6 * earlier;
  }

  public boolean growsWithoutEnd() {
    return course != Course.SILENCE && growsWithoutEnd(curve);
  }

  /** Whether it grows by new keys, and not under the ones that it has. */
  public boolean gainsKeys() {
    return last().size().keys() > 1.25 * half().size().keys() + 4;
  }

  public Point last() {
    return curve.get(curve.size() - 1);
  }

  /** The last point in the first half of the steps. */
  public Point half() {
    return at(curve, last().step() / 2);
  }

  private static Point at(List<Point> curve, long step) {
    return curve.stream()
        .filter(it -> it.step() <= step)
        .reduce(new Point(0, 0, 0, StateHistory.Size.ZERO), (earlier, later) -> later);
  }
}
