package io.github.flinkverify.datastream.internal.flink;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.streaming.api.operators.StreamOperator;

/** The counters that a function has registered. A metric group cannot be asked for its metrics. */
public final class Counters {
  private static final FlinkClass GROUP = FlinkClass.of(AbstractMetricGroup.class);
  private static final FlinkField<Map<String, Metric>> METRICS = GROUP.field("metrics");
  private static final FlinkField<Map<String, Object>> GROUPS = GROUP.field("groups");
  private static final Pattern FLINKS_OWN = Pattern.compile("num(Records|Bytes|Late|Fired).*");

  private Counters() {}

  /** An open operator's counters, by their paths. */
  public static Map<String, Counter> of(StreamOperator<?> operator) {
    Map<String, Counter> counters = new HashMap<>();
    collect(operator.getMetricGroup(), "", counters);
    return counters;
  }

  private static void collect(Object group, String path, Map<String, Counter> counters) {
    if (!GROUP.isInstance(group)) {
      return;
    }
    synchronized (group) {
      METRICS
          .get(group)
          .forEach(
              (name, metric) -> {
                if (metric instanceof Counter counter
                    && !(path.isEmpty() && FLINKS_OWN.matcher(name).matches())) {
                  counters.put(path + name, counter);
                }
              });
      GROUPS.get(group).forEach((name, inner) -> collect(inner, path + name + ".", counters));
    }
  }
}
