package io.github.flinkverify.spark.internal.query;

import io.github.flinkverify.spark.internal.spark.StatefulNode;
import java.util.List;

/**
 * One named state of an operator.
 *
 * @param store Spark's name for the store that has its entries
 * @param expires whether the watermark releases it
 * @param remedy what would release it
 */
record NamedState(String name, String store, Layout layout, boolean expires, String remedy) {

  private static final String MAIN_STORE = "default";

  /** What a store's entries have beside the job's own key and value. */
  enum Layout {
    PLAIN,
    /** The key ends in the position of a row among those of one key. */
    INDEXED,
    /** The value ends in the time of a timeout. */
    TIMED
  }

  boolean indexed() {
    return layout == Layout.INDEXED;
  }

  boolean timed() {
    return layout == Layout.TIMED;
  }

  /** The operator's states, or none if they cannot be read. */
  static List<NamedState> of(StatefulNode node) {
    return switch (node.kind()) {
      case GROUP_BY ->
          single(
              "groups",
              node.evicts(0),
              node.isComplete()
                  ? "complete mode keeps every group. Use update or append mode, with a watermark"
                      + " and a window over its column among the grouping keys."
                  : "call withWatermark(), and group by a window over its column.");
      case DROP_DUPLICATES, DROP_DUPLICATES_WITHIN_WATERMARK ->
          single(
              "seen",
              node.evicts(0),
              "call withWatermark(), and either add its column to dropDuplicates() or use"
                  + " dropDuplicatesWithinWatermark().");
      case JOIN -> List.of(joinSide("left", node.evicts(0)), joinSide("right", node.evicts(1)));
      case GROUPS_WITH_STATE ->
          List.of(
              new NamedState(
                  "groups",
                  MAIN_STORE,
                  node.hasTimeouts() ? Layout.TIMED : Layout.PLAIN,
                  false,
                  "set a timeout on every group, and call remove() on one that has timed out."));
      case TRANSFORM_WITH_STATE, OTHER -> List.of();
    };
  }

  private static List<NamedState> single(String name, boolean expires, String remedy) {
    return List.of(new NamedState(name, MAIN_STORE, Layout.PLAIN, expires, remedy));
  }

  private static NamedState joinSide(String side, boolean expires) {
    return new NamedState(
        side,
        side + "-keyWithIndexToValue",
        Layout.INDEXED,
        expires,
        "call withWatermark() on both inputs, and limit in the join condition how far apart their"
            + " event times can be, in both directions.");
  }
}
