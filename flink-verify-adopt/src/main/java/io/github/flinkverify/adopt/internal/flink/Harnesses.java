package io.github.flinkverify.adopt.internal.flink;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkField;
import io.github.flinkverify.datastream.internal.flink.FlinkNames;
import java.util.List;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.runtime.state.ttl.TtlTimeProvider;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/**
 * Looks into the operator harnesses that a test has made, which keep these for their subclasses.
 */
public final class Harnesses implements FlinkNames.Extension {

  private static final FlinkClass HARNESS =
      FlinkClass.optional("org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness");

  public static final FlinkField<StreamOperatorFactory<Object>> FACTORY = HARNESS.field("factory");
  public static final FlinkField<Object> OPERATOR = HARNESS.field("operator");
  public static final FlinkField<StreamConfig> CONFIG = HARNESS.field("config");
  public static final FlinkField<ExecutionConfig> EXECUTION_CONFIG =
      HARNESS.field("executionConfig");
  private static final FlinkField<ProcessingTimeService> CLOCK =
      HARNESS.field("processingTimeService");
  private static final FlinkField<TtlTimeProvider> TTL_CLOCK = HARNESS.field("ttlTimeProvider");

  @Override
  public List<Class<?>> declaring() {
    return List.of(Harnesses.class);
  }

  /**
   * The later of its two clocks, for timers and for times to live. A real task has one for both.
   */
  public static long now(Object harness) {
    return Math.max(
        CLOCK.get(harness).getCurrentProcessingTime(), TTL_CLOCK.get(harness).currentTimestamp());
  }
}
