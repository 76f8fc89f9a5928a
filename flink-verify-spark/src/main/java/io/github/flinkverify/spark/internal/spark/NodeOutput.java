package io.github.flinkverify.spark.internal.spark;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;

/** The place in a plan where rows leave a node. */
public final class NodeOutput {

  private static final String WATERMARK_DELAY = "spark.watermarkDelayMs";

  private final SparkPlan node;

  NodeOutput(SparkPlan node) {
    this.node = node;
  }

  /** A column that holds a timestamp or a window. */
  public record TimeColumn(int index, boolean window) {

    public boolean isNull(InternalRow row) {
      return row.isNullAt(index);
    }

    /** What Spark compares with the watermark: the timestamp, or the end of the window. */
    public long micros(InternalRow row) {
      return window ? row.getStruct(index, 2).getLong(1) : row.getLong(index);
    }
  }

  public StructType schema() {
    return node.schema();
  }

  SparkPlan node() {
    return node;
  }

  /** The column that {@code withWatermark} named, or a window over it. */
  Optional<Attribute> eventTime() {
    return columns().stream().filter(NodeOutput::isEventTime).findFirst();
  }

  Optional<TimeColumn> find(Attribute wanted) {
    return find(column -> column.exprId().equals(wanted.exprId()));
  }

  Optional<TimeColumn> find(Predicate<Attribute> wanted) {
    List<Attribute> columns = columns();
    return IntStream.range(0, columns.size())
        .filter(i -> wanted.test(columns.get(i)))
        .mapToObj(i -> new TimeColumn(i, columns.get(i).dataType() instanceof StructType))
        .findFirst();
  }

  static boolean isEventTime(Attribute column) {
    return column.metadata().contains(WATERMARK_DELAY);
  }

  static long delayMillis(Attribute eventTime) {
    return eventTime.metadata().getLong(WATERMARK_DELAY);
  }

  private List<Attribute> columns() {
    return Scala.list(node, "output", Attribute.class);
  }
}
