package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.spi.observation.StateHistory;

/** What is known about an operator's states beyond what a scan shows. */
public interface Advice {

  /** For operators whose state is the user's own. */
  Advice GENERAL = new Advice() {};

  /** What limits a state that has no time to live. */
  default StateHistory.Retention retention(String state, StateHistory.Kind kind) {
    return StateHistory.Retention.UNLIMITED;
  }

  /** Whether the user can give the operator a uid. */
  default boolean takesUid() {
    return true;
  }

  /** What would release a state, as an instruction. */
  default String remedy(String state, StateHistory.Kind kind) {
    return switch (kind) {
      case FIELD ->
          "remove what is no longer needed, limit its size, or move it into keyed state with a time to live";
      case KEYED ->
          "remove what is no longer needed, from a timer if no event does, or set a time to live. Each write renews that of a whole value, so what piles up under one key belongs in a ListState or MapState, whose entries expire one by one";
      case WINDOW ->
          "release per-window state in the clear() method of the window function or the trigger";
      case OPERATOR ->
          "remove entries once they are handled, and replace the list at each checkpoint in place of adding to it";
      case BROADCAST ->
          "store each new version under the key of the old one, or remove entries that are superseded";
      case TIMERS ->
          "set timers for a time that the watermark will reach, and stop setting them for a key that has gone quiet";
    };
  }
}
