package io.github.flinkverify.datastream.internal.flink;

import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarksWithIdleness;
import org.apache.flink.util.clock.Clock;
import org.apache.flink.util.clock.SystemClock;

/**
 * The timeout of {@code withIdleness}. Before Flink 1.19.2 and 1.20.1 it ignored the task's clock.
 */
public final class IdleTimeouts {

  private static final FlinkClass GENERATOR = FlinkClass.of(WatermarksWithIdleness.class);
  private static final FlinkField<Object> TIMER = GENERATOR.field("idlenessTimer");
  private static final FlinkField<Object> CLOCK =
      FlinkClass.named(WatermarksWithIdleness.class.getName() + "$IdlenessTimer").field("clock");

  private IdleTimeouts() {}

  /** Puts a generator's timeout, if it has one, on a clock in place of the system's. */
  public static void use(WatermarkGenerator<?> generator, Clock clock) {
    Object timer = TIMER.ifIn(generator);
    if (CLOCK.ifIn(timer) instanceof SystemClock) {
      CLOCK.set(timer, clock);
    }
  }
}
