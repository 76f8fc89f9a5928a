package io.github.flinkverify.datastream;

import io.github.flinkverify.datastream.internal.failure.CarriedCounters;
import io.github.flinkverify.datastream.internal.flink.Counters;
import io.github.flinkverify.datastream.internal.script.ScriptRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.Meter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.streaming.api.operators.StreamOperator;

/** One metric of one operator, over the instances that have registered it. */
public final class MetricView {
  private final ScriptRunner driver;
  private final String operator;
  private final String name;

  MetricView(ScriptRunner driver, String operator, String name) {
    this.driver = driver;
    this.operator = operator;
    this.name = name;
  }

  /** The sum of a counter, or how many events a meter or a histogram has seen. */
  public long count() {
    return read(this::countOf).stream().mapToLong(count -> count).sum();
  }

  /** A gauge's value in each instance, in the order of the subtasks. */
  public <V> List<V> values(Class<V> type) {
    return read(metric -> {
      if (metric instanceof Gauge<?> gauge) {
        return type.cast(gauge.getValue());
      }
      throw new IllegalArgumentException(title() + " is not a gauge. Read it with count().");
    });
  }

  private long countOf(Metric metric) {
    if (metric instanceof Counter counter) {
      return counter.getCount();
    } else if (metric instanceof Meter meter) {
      return meter.getCount();
    } else if (metric instanceof Histogram histogram) {
      return histogram.getCount();
    }
    throw new IllegalArgumentException(title() + " is a gauge. Read it with values().");
  }

  private <T> List<T> read(Function<Metric, T> reading) {
    // The instances are asked one after another.
    List<T> readings = new ArrayList<>();
    Set<String> names = new TreeSet<>();
    List<Boolean> carried =
        driver.inspect(
            operator,
            instance -> {
              Map<String, Metric> metrics = Counters.all((StreamOperator<?>) instance.operator());
              names.addAll(metrics.keySet());
              Metric metric = metrics.get(name);
              if (metric != null) {
                readings.add(reading.apply(metric));
              }
              return metric == null || CarriedCounters.carries(instance, name);
            });
    if (carried.contains(false)) {
      driver.readUnrestored(title());
    }
    if (readings.isEmpty()) {
      throw new IllegalArgumentException(
          "\"" + operator + "\" has no metric named \"" + name + "\". It has: " + names + ".");
    }
    return readings;
  }

  private String title() {
    return "the metric \"" + name + "\" of \"" + operator + "\"";
  }
}
