package io.github.flinkverify.spark.internal.query;

import io.github.flinkverify.spark.internal.spark.InternalRows;
import io.github.flinkverify.spark.internal.spark.NodeOutput;
import io.github.flinkverify.spark.internal.spark.PhysicalPlan;
import io.github.flinkverify.spark.internal.spark.Tap;

/** Counts and digests the rows that leave an operator. */
final class OutputWatch {

  private final Readings<Sum> batch = new Readings<>(Sum::new, sum -> sum.rows);
  private final Sum total = new Sum();

  private static final class Sum {
    private long rows;
    private long digest;
  }

  Tap tap(PhysicalPlan plan, NodeOutput point) {
    return plan.tap(
        point,
        () -> {
          Sum sum = batch.ofThisTask();
          return row -> {
            sum.rows++;
            sum.digest += InternalRows.digest(row);
          };
        });
  }

  boolean flowedInThisBatch() {
    return batch.rows() > 0;
  }

  void closeBatch() {
    for (Sum sum : batch.fullest()) {
      total.rows += sum.rows;
      total.digest += sum.digest;
    }
    batch.clear();
  }

  long rows() {
    return total.rows;
  }

  long digest() {
    return total.digest;
  }
}
