package io.github.flinkverify.spark.query;

import io.github.flinkverify.spark.internals.Plan;
import io.github.flinkverify.spark.internals.Point;
import io.github.flinkverify.spark.internals.Rows;
import io.github.flinkverify.spark.internals.Tap;

/** Counts and digests the rows that leave an operator. */
final class Outflow {

  private final Readings<Sum> batch = new Readings<>(Sum::new, sum -> sum.rows);
  private final Sum total = new Sum();

  private static final class Sum {
    private long rows;
    private long digest;
  }

  Tap tap(Plan plan, Point point) {
    return plan.tap(
        point,
        () -> {
          Sum sum = batch.ofThisTask();
          return row -> {
            sum.rows++;
            sum.digest += Rows.digest(row);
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
