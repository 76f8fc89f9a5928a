package io.github.flinkverify.table.internal.late;

import io.github.flinkverify.table.internal.flink.Drops;

/**
 * A temporal join keeps only the version that is valid at the watermark. A late row is lost if its
 * version has gone, and a late version if rows that needed it have been joined without it.
 */
final class TemporalJoinRule implements ForeseenLosses.Rule {

  private final Object join;
  private final SeenTimes rows = new SeenTimes();
  private final SeenTimes versions = new SeenTimes();

  TemporalJoinRule(Object join) {
    this.join = join;
  }

  @Override
  public boolean loses(int input, Object key, long time, long watermark) throws Exception {
    boolean lost =
        time <= watermark
            && (input == 0 ? missesVersion(key, time) : missesRows(key, time, watermark));
    (input == 0 ? rows : versions).add(key, time);
    return lost;
  }

  private boolean missesVersion(Object key, long time) throws Exception {
    Long valid = versions.latestUntil(key, time);
    return valid != null && !Drops.versions(join).contains(valid);
  }

  private boolean missesRows(Object key, long time, long watermark) {
    long until =
        versions.between(key, time, watermark).stream()
            .findFirst()
            .map(next -> next - 1)
            .orElse(watermark);
    return !rows.between(key, time, until).isEmpty();
  }
}
