package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.flink.Counters;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.InstanceListener;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.StreamOperator;

/**
 * Moves the user's counters into the next deployment. That they start again at zero is no fault.
 */
public final class CarriedCounters implements InstanceListener {
  private final Map<OperatorProbe, Map<String, Long>> atCheckpoint = new ConcurrentHashMap<>();
  private final Map<OperatorProbe, Map<String, Counter>> counters = new ConcurrentHashMap<>();

  @Override
  public void snapshotted(OperatorProbe instance, boolean restorePoint) {
    if (restorePoint && instance.node().runsUsersCode()) {
      Map<String, Long> counts = new HashMap<>();
      of(instance).forEach((name, counter) -> counts.put(name, counter.getCount()));
      atCheckpoint.put(instance, counts);
    }
  }

  @Override
  public void closing(OperatorProbe instance) {
    // A test that adds up the counters of every instance that ever opened must not count twice.
    if (instance.task().deployment().crashed()) {
      counters
          .getOrDefault(instance, Map.of())
          .values()
          .forEach(counter -> counter.dec(counter.getCount()));
    }
  }

  @Override
  public void opened(OperatorProbe instance) {
    if (!instance.node().runsUsersCode()) {
      return;
    }
    Map<String, Counter> own = of(instance);
    counters.put(instance, own);
    List<Deployment> deployments = instance.task().job().deployments();
    int place = deployments.indexOf(instance.task().deployment());
    int parallelism = instance.task().deployment().layout().parallelism(instance.node());
    for (OperatorProbe earlier :
        place == 0
            ? List.<OperatorProbe>of()
            : deployments.get(place - 1).instances(instance.node())) {
      if (earlier.subtask() % parallelism == instance.subtask()) {
        atCheckpoint
            .getOrDefault(earlier, Map.of())
            .forEach((name, count) ->
                Optional.ofNullable(own.get(name)).ifPresent(counter -> counter.inc(count)));
      }
    }
  }

  /** Whether the metric at a path goes on from its count at the checkpoint. */
  public static boolean carries(OperatorProbe instance, String path) {
    return instance.node().runsUsersCode() && of(instance).containsKey(path);
  }

  private static Map<String, Counter> of(OperatorProbe instance) {
    Map<String, Counter> all = Counters.of((StreamOperator<?>) instance.operator());
    // A counter of another class may not be able to count down.
    all.values().removeIf(counter -> !UserValues.isForeign(counter.getClass()));
    return all;
  }
}
