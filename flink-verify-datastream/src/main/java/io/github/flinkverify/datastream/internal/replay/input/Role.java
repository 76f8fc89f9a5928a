package io.github.flinkverify.datastream.internal.replay.input;

/** What a value in a record stands for, which decides how it goes on in production. */
public enum Role {
  /** One of a few, such as a region, a device or a kind, or a measurement. */
  FIXED,
  TIME,
  /** A sequence number or a version, which goes on without a gap. */
  COUNTER,
  /** An id that comes again and again while new ones join, such as a user's. */
  LASTING_ID,
  /** An id that is used for a short while, such as an order's. */
  PASSING_ID,
  /** What only its shape suggests to be an id. */
  LIKELY_ID,
  /** A number that happens to rise, and may be a time or a counter. */
  RISING;

  public boolean isId() {
    return this == LASTING_ID || this == PASSING_ID || this == LIKELY_ID;
  }
}
