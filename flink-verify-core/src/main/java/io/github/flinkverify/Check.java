package io.github.flinkverify;

import java.util.Locale;

/** The checks that come with flink-verify. */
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
  UPGRADE,
  RESOURCE_LEAK,
  CONFIGURATION,
  BAD_RECORD,
  TIME_ZONE;

  /** The name used in settings and reports, such as {@code late-events}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
