package io.github.flinkverify.spark.internal.query;

import io.github.flinkverify.spark.internal.spark.InternalRows;
import io.github.flinkverify.spark.internal.spark.NodeOutput;
import io.github.flinkverify.spark.internal.spark.PhysicalPlan;
import io.github.flinkverify.spark.internal.spark.Tap;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.SinkInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Counts and digests the rows that leave an operator. */
final class OutputWatch {
  private static final int MOST_KEPT = 2_000;

  private final @Nullable Settings samples;
  private final Readings<Sum> batch = new Readings<>(Sum::new, sum -> sum.rows);
  private final Sum total = new Sum();
  private StructType schema = new StructType();

  private static final class Sum {
    private final List<InternalRow> kept = new ArrayList<>();
    private long rows;
    private long digest;
  }

  /**
   * With settings, it also keeps the rows of a small output, to show those that a condition
   * changes.
   */
  OutputWatch(@Nullable Settings samples) {
    this.samples = samples;
  }

  Tap tap(PhysicalPlan plan, NodeOutput point) {
    schema = point.schema();
    return plan.tap(
        point,
        () -> {
          Sum sum = batch.ofThisTask();
          return row -> {
            sum.rows++;
            sum.digest += InternalRows.digest(row);
            if (samples != null && sum.rows <= MOST_KEPT) {
              sum.kept.add(row.copy());
            }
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
      if (total.rows <= MOST_KEPT) {
        total.kept.addAll(sum.kept);
      }
    }
    batch.clear();
  }

  long rows() {
    return total.rows;
  }

  long digest() {
    return total.digest;
  }

  /** Each distinct row by its digest, or null if they were not all kept. */
  @Nullable Map<Long, SinkInput.Copies> records() {
    if (samples == null || total.rows > MOST_KEPT) {
      return null;
    }
    Map<Long, SinkInput.Copies> records = new LinkedHashMap<>();
    for (InternalRow row : total.kept) {
      records.merge(
          InternalRows.digest(row),
          new SinkInput.Copies(samples.sample(InternalRows.describe(row, schema)), 1),
          (first, next) -> new SinkInput.Copies(first.text(), first.count() + 1));
    }
    return records;
  }
}
