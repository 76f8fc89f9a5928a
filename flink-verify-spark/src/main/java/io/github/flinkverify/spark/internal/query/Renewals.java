package io.github.flinkverify.spark.internal.query;

import io.github.flinkverify.spark.internal.spark.InternalRows;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Follows the groups of a state with timeouts from batch to batch, to see whether rows both add to
 * a group and put its timeout off.
 */
final class Renewals {
  private static final int GROUPS_FOLLOWED = 1_000;

  private Map<UnsafeRow, Group> groups = Map.of();
  private boolean grew;
  private boolean heldSteady;

  private record Group(long timeout, long elements) {}

  void sample(StateReader state) {
    Map<UnsafeRow, Group> now = new HashMap<>();
    state.forEach(entry -> {
      Group before = groups.get(entry.key());
      if (entry.awaitsTimeout() && (before != null || now.size() < GROUPS_FOLLOWED)) {
        Group after =
            new Group(entry.timeout(), InternalRows.elements(entry.value(), entry.valueSchema()));
        now.put(entry.key().copy(), after);
        if (before != null && after.timeout() > before.timeout()) {
          grew |= after.elements() > before.elements();
          heldSteady |= after.elements() <= before.elements();
        }
      }
    });
    groups = now;
  }

  /** Whether a timeout was renewed, and every group whose timeout was had grown. */
  boolean alwaysGrew() {
    return grew && !heldSteady;
  }
}
