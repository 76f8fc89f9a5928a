package io.github.flinkverify.spi.observation;

import java.util.List;

/**
 * The size of one named state as the input went on.
 *
 * @param retention what the engine knows to limit it
 * @param curves its size against each count of events that could drive it: all events first, then
 *     those of each input if there are several. Each starts at zero events.
 * @param unreleased what is left when the last watermark has passed and pending timers have fired
 * @param remedy what would release it, as an instruction to the user
 */
public record StateHistory(
    String name,
    Kind kind,
    Retention retention,
    List<List<Sample>> curves,
    Size unreleased,
    String remedy) {

  /** Where the state lives. */
  public enum Kind {
    KEYED,
    WINDOW,
    OPERATOR,
    BROADCAST,
    TIMERS,
    /** A collection in a function's own field. Its bytes are an estimate. */
    FIELD
  }

  /** A limit that holds by construction, whatever the test's input shows. */
  public enum Retention {
    UNLIMITED,
    /** Each key holds a limited amount, as in a count window, but keys are never released. */
    LIMITED_PER_KEY,
    /** A time to live, or the engine's own eviction, releases it. */
    EXPIRES
  }

  /** An amount of state. Operator state has no keys; in broadcast state each entry is a key. */
  public record Size(long keys, long entries, long bytes) {
    public static final Size ZERO = new Size(0, 0, 0);

    public Size plus(Size other) {
      return new Size(keys + other.keys, entries + other.entries, bytes + other.bytes);
    }
  }

  /** The size after some number of events. */
  public record Sample(long events, Size size) {}

  /** The size after {@code events}, on a straight line between the two nearest samples. */
  public static Size sizeAt(List<Sample> curve, double events) {
    Sample before = new Sample(0, Size.ZERO);
    for (Sample after : curve) {
      if (after.events() >= events && after.events() > before.events()) {
        double share = (events - before.events()) / (after.events() - before.events());
        return new Size(
            between(before.size().keys(), after.size().keys(), share),
            between(before.size().entries(), after.size().entries(), share),
            between(before.size().bytes(), after.size().bytes(), share));
      }
      before = after;
    }
    return before.size();
  }

  private static long between(long from, long to, double share) {
    return Math.round(from + (to - from) * share);
  }
}
