package io.github.flinkverify.spark.internal.spark;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.List;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.util.AccumulatorV2;

/** The plan of a micro-batch that has run, which is where Spark reads its next watermark from. */
public final class FinishedBatch {

  private final SparkPlan plan;

  FinishedBatch(SparkPlan plan) {
    this.plan = plan;
  }

  /** One {@code withWatermark} call. */
  public static final class Clock {
    private final SparkPlan node;

    private Clock(SparkPlan node) {
      this.node = node;
    }

    /** The scans whose rows it sees. */
    public List<Scan> scans() {
      return PhysicalPlan.nodes(node)
          .filter(it -> PhysicalPlan.is(it, "MicroBatchScanExec"))
          .map(it -> (Scan) Reflect.call(it, "scan"))
          .toList();
    }

    public long delayMillis() {
      return (long) Reflect.call(node, "delayMs");
    }

    /** The newest event time that it has seen in the batch, or MIN_VALUE. */
    public long newest() {
      return (long) Reflect.call(times().value(), "max");
    }

    /** Acts as if a row with this event time had been in the batch. */
    public void see(long millis) {
      times().add(millis);
    }

    @SuppressWarnings("unchecked") // It accumulates Scala longs.
    private AccumulatorV2<Long, Object> times() {
      return (AccumulatorV2<Long, Object>) Reflect.call(node, "eventTimeStats");
    }
  }

  /** Its clocks, in an order that is the same in every batch. */
  public List<Clock> clocks() {
    return PhysicalPlan.nodes(plan)
        .filter(node -> PhysicalPlan.is(node, "EventTimeWatermarkExec"))
        .map(Clock::new)
        .toList();
  }

  /** Whether an operator has results to emit or state to drop at a new watermark. */
  public boolean awaits(long watermark) {
    return PhysicalPlan.nodes(plan)
        .filter(StatefulNode::isStateful)
        .anyMatch(node -> new StatefulNode(node).awaits(watermark));
  }

  SparkPlan plan() {
    return plan;
  }
}
