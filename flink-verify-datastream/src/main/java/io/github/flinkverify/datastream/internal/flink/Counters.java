package io.github.flinkverify.datastream.internal.flink;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.streaming.api.operators.StreamOperator;

/** The metrics that a function has registered. A metric group cannot be asked for its metrics. */
public final class Counters {
  private static final FlinkClass GROUP = FlinkClass.of(AbstractMetricGroup.class);
  private static final FlinkField<Map<String, Metric>> METRICS = GROUP.field("metrics");
  private static final FlinkField<Map<String, Object>> GROUPS = GROUP.field("groups");
  private static final Pattern FLINKS_OWN = Pattern.compile("num(Records|Bytes|Late|Fired).*");

  private Counters() {}

  /** The user's counters in an open operator, by their paths. */
  public static Map<String, Counter> of(StreamOperator<?> operator) {
    Map<String, Counter> counters = new HashMap<>();
    all(operator)
        .forEach((path, metric) -> {
          if (metric instanceof Counter counter
              && (path.contains(".") || !FLINKS_OWN.matcher(path).matches())) {
            counters.put(path, counter);
          }
        });
    return counters;
  }

  /** Every metric of an open operator, Flink's own too, by their paths. */
  public static Map<String, Metric> all(StreamOperator<?> operator) {
    Map<String, Metric> metrics = new TreeMap<>();
    collect(operator.getMetricGroup(), "", metrics);
    return metrics;
  }

  private static void collect(Object group, String path, Map<String, Metric> metrics) {
    if (!GROUP.isInstance(group)) {
      return;
    }
    synchronized (group) {
      METRICS.get(group).forEach((name, metric) -> metrics.put(path + name, metric));
      GROUPS.get(group).forEach((name, inner) -> collect(inner, path + name + ".", metrics));
    }
  }
}
