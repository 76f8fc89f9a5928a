package io.github.flinkverify.table.internal.late;

import io.github.flinkverify.table.internal.flink.Drops;
import java.util.List;
import java.util.NavigableSet;

/**
 * An interval join still tries a late row against the rows that it has kept. The row is lost if a
 * partner has expired, or if it meets none and is not kept to wait for one.
 */
final class IntervalJoinRule implements ForeseenLosses.Rule {

  private final Object join;
  private final List<SeenTimes> seen = List.of(new SeenTimes(), new SeenTimes());

  IntervalJoinRule(Object join) {
    this.join = join;
  }

  @Override
  public boolean loses(int input, Object key, long time, long watermark) throws Exception {
    seen.get(input).add(key, time);
    if (time > watermark) {
      return false;
    }
    Drops.Reach reach = Drops.reach(join, input, time);
    NavigableSet<Long> kept = SeenTimes.keysOf(reach.kept());
    boolean missedPartner =
        !kept.containsAll(seen.get(1 - input).between(key, reach.from(), reach.until()));
    Long first = kept.ceiling(reach.from());
    boolean meetsNone = first == null || first > reach.until();
    return missedPartner || (meetsNone && time < watermark && reach.until() <= watermark);
  }
}
