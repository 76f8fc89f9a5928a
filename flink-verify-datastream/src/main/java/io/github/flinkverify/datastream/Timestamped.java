package io.github.flinkverify.datastream;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A record and its event time, which is null if it has none. */
public record Timestamped<T>(T value, @Nullable Instant timestamp) {}
