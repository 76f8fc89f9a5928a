package io.github.flinkverify.datastream;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record and its event time, which is null if it has none. */
// A class, since a project that compiles for Java 11 cannot use a Java record.
public final class Timestamped<T> {

  private final T value;
  private final @Nullable Instant timestamp;

  public Timestamped(T value, @Nullable Instant timestamp) {
    this.value = value;
    this.timestamp = timestamp;
  }

  public T value() {
    return value;
  }

  public @Nullable Instant timestamp() {
    return timestamp;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Timestamped<?> that
        && Objects.equals(value, that.value)
        && Objects.equals(timestamp, that.timestamp);
  }

  @Override
  public int hashCode() {
    return Objects.hash(value, timestamp);
  }

  @Override
  public String toString() {
    return "Timestamped[value=" + value + ", timestamp=" + timestamp + "]";
  }
}
