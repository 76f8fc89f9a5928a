package io.github.flinkverify.datastream.internal.flink;

import org.apache.flink.runtime.state.ttl.TtlTimeProvider;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializerImpl;

/**
 * Puts the time to live of a task's states on another clock. The constructor that takes one differs
 * between versions.
 */
public final class TtlClocks {
  private static final FlinkField<TtlTimeProvider> CLOCK =
      FlinkClass.of(StreamTaskStateInitializerImpl.class).field("ttlTimeProvider");

  private TtlClocks() {}

  public static void use(StreamTaskStateInitializerImpl states, TtlTimeProvider clock) {
    CLOCK.set(states, clock);
  }
}
