package io.github.flinkverify.datastream.internal.replay.code;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an operator's code can do, as far as its bytecode shows.
 *
 * @param outside how it reaches beyond the job, such as "it uses the static field Calls.COUNT", or
 *     null if it does not
 * @param largestLimit the largest number in it that looks like a limit on a collection's size, or 0
 * @param constants a digest of the static fields that it reads
 */
public record Behaviour(
    @Nullable String outside, Set<Trait> traits, long largestLimit, long constants) {
  /** Something that the code does. */
  public enum Trait {
    /** Some of it is not Flink's. */
    USER_CODE,
    /** It reads the machine's clock, which no replay can move. */
    SYSTEM_CLOCK,
    /** It may read the default time zone or locale. */
    ZONE_OR_LOCALE,
    /** It reads times from text, or works with times of day. */
    PARSES_TIMES,
    /** It may change or keep an object that it is given. */
    STORES,
    /** It catches exceptions. */
    CATCHES
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
