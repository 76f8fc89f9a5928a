package io.github.flinkverify.datastream.internal.flink;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.ttl.TtlTimeProvider;
import org.apache.flink.streaming.api.operators.StreamTaskStateInitializerImpl;

/**
 * Puts the time to live of a task's states on another clock. The constructor that takes one differs
 * between versions.
 */
public final class TtlClocks {
  private static final FlinkField<TtlTimeProvider> CLOCK =
      FlinkClass.of(StreamTaskStateInitializerImpl.class).field("ttlTimeProvider");
  private static final FlinkClass PARAMETERS =
      FlinkClass.flink("runtime.state.StateBackend$KeyedStateBackendParameters").since("1.19");

  private TtlClocks() {}

  /** How long a state lives. It has been a Duration since 1.19. */
  @SuppressWarnings("deprecation")
  public static long millis(StateTtlConfig config) {
    return FlinkVersion.isAtLeast("1.19")
        ? config.getTimeToLive().toMillis()
        : config.getTtl().toMilliseconds();
  }

  /** A backend whose states go by a clock. Since 1.19 one parameter holds all that it is told. */
  public static StateBackend use(StateBackend backend, TtlTimeProvider clock) {
    Forwarding.Interceptor create =
        (arguments, original) ->
            original.call(
                FlinkVersion.isAtLeast("1.19")
                    ? new Object[] {withClock(arguments[0], clock)}
                    : Stream.of(arguments)
                        .map(it -> it instanceof TtlTimeProvider ? clock : it)
                        .toArray());
    return Forwarding.wrap(
        StateBackend.class,
        backend,
        Map.of("createKeyedStateBackend", create, "createAsyncKeyedStateBackend", create));
  }

  public static void use(StreamTaskStateInitializerImpl states, TtlTimeProvider clock) {
    CLOCK.set(states, clock);
  }

  @SuppressWarnings("unchecked")
  private static Object withClock(Object parameters, TtlTimeProvider clock) {
    return Forwarding.wrap(
        (Class<Object>) PARAMETERS.type(),
        parameters,
        Map.of("getTtlTimeProvider", (none, real) -> clock));
  }
}
