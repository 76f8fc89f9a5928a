package io.github.flinkverify;

import java.util.Locale;

/** The faults that flink-verify can name. */
public enum Check {
  LATE_EVENTS,
  STATE_GROWTH,
  STALLED_WATERMARK,
  PARALLELISM,
  RECOVERY,
  STATE_BACKEND,
  OBJECT_REUSE,
  UNSTABLE_KEY,
  SERIALIZATION,
  ORDERING,
  UPGRADE;

  /** The name used in settings and reports, such as {@code late-events}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
