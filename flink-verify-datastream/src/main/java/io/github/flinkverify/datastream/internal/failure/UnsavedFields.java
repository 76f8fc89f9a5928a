package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.InstanceListener;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.metrics.Metric;
import org.jspecify.annotations.Nullable;

/** Finds the fields of users' functions whose changes a restore undoes. */
final class UnsavedFields implements InstanceListener {
  private final JobProbe job;
  private final Map<OperatorProbe, Map<String, Long>> atOpen = new ConcurrentHashMap<>();
  private final Map<OperatorProbe, Map<String, Long>> atCheckpoint = new ConcurrentHashMap<>();

  UnsavedFields(JobProbe job) {
    this.job = job;
  }

  @Override
  public void opened(OperatorProbe instance) {
    atOpen.put(instance, digests(instance));
  }

  @Override
  public void snapshotted(OperatorProbe instance, boolean restorePoint) {
    if (restorePoint) {
      atCheckpoint.put(instance, digests(instance));
    }
  }

  /**
   * Reports the fields that had changed, and were back at their first value in every restored
   * instance.
   */
  void report() {
    List<Deployment> deployments = job.deployments();
    for (int i = 1; i < deployments.size(); i++) {
      for (Node node : job.plan().nodes()) {
        List<OperatorProbe> restored = deployments.get(i).instances(node);
        changed(deployments.get(i - 1).instances(node))
            .forEach((field, first) -> {
              if (!restored.isEmpty()
                  && restored.stream()
                      .allMatch(instance ->
                          first.contains(atOpen.getOrDefault(instance, Map.of()).get(field)))) {
                job.report(new Evidence.UnsavedField(node.label(), field));
              }
            });
      }
    }
  }

  private Map<String, Set<Long>> changed(List<OperatorProbe> instances) {
    Map<String, Set<Long>> first = new TreeMap<>();
    for (OperatorProbe instance : instances) {
      atCheckpoint
          .getOrDefault(instance, Map.of())
          .forEach((field, digest) -> {
            Long initial = atOpen.getOrDefault(instance, Map.of()).get(field);
            if (initial != null && !initial.equals(digest)) {
              first.computeIfAbsent(field, any -> new HashSet<>()).add(initial);
            }
          });
    }
    return first;
  }

  // What a sink loses shows in no operator's output, so sinks are looked at in every run.
  private Map<String, Long> digests(OperatorProbe instance) {
    Node node = instance.node();
    boolean wanted =
        !node.isSource()
            && (job.plan().isSink(node)
                || job.request().condition().has(Condition.Change.EXPLAINING));
    Object code = wanted ? Operators.userCode(instance.operator()) : null;
    Map<String, Long> digests = new TreeMap<>();
    (code == null ? Map.<String, @Nullable Object>of() : UserValues.ownFields(code))
        .forEach((name, value) -> {
          try {
            if (!(UserValues.isRuntimeHandle(value)
                || value instanceof Metric
                || value instanceof Accumulator
                || value instanceof AutoCloseable
                || value instanceof Executor)) {
              digests.put(name, UserValues.digest(value));
            }
          } catch (RuntimeException e) {
            // Another thread of the function's is changing it, so it cannot be compared.
          }
        });
    return digests;
  }
}
