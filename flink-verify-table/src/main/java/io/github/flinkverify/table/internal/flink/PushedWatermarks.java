package io.github.flinkverify.table.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.FlinkClass;
import io.github.flinkverify.datastream.internal.flink.FlinkField;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Field;
import java.util.regex.Pattern;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.GeneratedWatermarkGenerator;
import org.apache.flink.table.runtime.generated.WatermarkGenerator;
import org.apache.flink.util.clock.RelativeClock;
import org.apache.flink.util.clock.SystemClock;

/**
 * A {@code WATERMARK} clause that the planner has pushed into a source. Its records then carry the
 * connector's timestamps, such as Kafka's, which say nothing about how late a row is. All that is
 * left of the clause is its generated code.
 */
public final class PushedWatermarks {

  private static final Pattern INTERVAL =
      Pattern.compile("getMillisecond\\(\\) - \\(\\(long\\) (\\d{1,18})L\\)");

  private static final String SUPPLIER =
      "table.runtime.generated.GeneratedWatermarkGeneratorSupplier";
  private static final FlinkField<Object> CLAUSE_CODE =
      OperatorKinds.inSqlRuntime(FlinkClass.flink(SUPPLIER)).field("generatedWatermarkGenerator");
  private static final FlinkField<Object> CLAUSE =
      OperatorKinds.inSqlRuntime(FlinkClass.flink(SUPPLIER + "$DefaultWatermarkGenerator"))
          .field("innerWatermarkGenerator");

  private PushedWatermarks() {}

  /**
   * Has a source that has not opened stamp each row with the time in its clause. That time may be
   * computed only later, so it is worked back from the row's watermark. SQL ignores the stamps.
   */
  public static void stampRows(Node source, Object operator) {
    Object strategy = Graphs.baseStrategy(requireNonNull(Graphs.strategy(source.factory())));
    // The planner's strategy is a lambda that holds its supplier.
    for (Field captured : Reflect.fields(strategy.getClass())) {
      if (Reflect.read(captured, strategy) instanceof WatermarkGeneratorSupplier<?> supplier
          && CLAUSE_CODE.isIn(supplier)) {
        Operators.changeStrategy(
            operator,
            own ->
                own.withTimestampAssigner(context -> stamper(supplier, context.getMetricGroup())));
      }
    }
  }

  private static TimestampAssigner<Object> stamper(
      WatermarkGeneratorSupplier<?> supplier, MetricGroup metrics) {
    String code = ((GeneratedWatermarkGenerator) CLAUSE_CODE.get(supplier)).getCode();
    long bound =
        INTERVAL
            .matcher(code)
            .results()
            .mapToLong(found -> Long.parseLong(found.group(1)))
            .reduce(0, (earlier, last) -> last);
    WatermarkGenerator clause =
        (WatermarkGenerator) CLAUSE.get(supplier.createWatermarkGenerator(new Context(metrics)));
    return (row, stamp) -> {
      try {
        Long watermark = clause.currentWatermark((RowData) row);
        return watermark == null ? stamp : watermark + bound;
      } catch (Exception e) {
        // The source's own generator is about to meet the same, and to report it.
        return stamp;
      }
    };
  }

  private record Context(MetricGroup metrics) implements WatermarkGeneratorSupplier.Context {

    @Override
    public MetricGroup getMetricGroup() {
      return metrics;
    }

    @Override
    public RelativeClock getInputActivityClock() {
      return SystemClock.getInstance();
    }
  }
}
