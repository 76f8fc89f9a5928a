package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.spi.observation.Evidence;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the fields of users' functions whose changes a restore undoes. */
final class UnsavedFields {

  private final JobProbe probe;
  private final Map<Node, Map<String, Set<Long>>> initial = new HashMap<>();

  /** Notes the fields that have changed since they opened, in a deployment that is quiet. */
  UnsavedFields(JobProbe probe, Deployment deployment) {
    this.probe = probe;
    for (Node node : probe.plan().nodes()) {
      for (OperatorProbe instance : deployment.instances(node)) {
        instance
            .fields()
            .forEach(
                (field, digest) -> {
                  Long atOpen = instance.fieldsAtOpen().get(field);
                  if (atOpen != null && !atOpen.equals(digest)) {
                    initial
                        .computeIfAbsent(node, any -> new TreeMap<>())
                        .computeIfAbsent(field, any -> new HashSet<>())
                        .add(atOpen);
                  }
                });
      }
    }
  }

  /** Reports those that are back at their first value in every restored instance. */
  void compare(Deployment restored) throws InterruptedException {
    if (initial.isEmpty() || !restored.inFlight().await(restored::isOpen, Duration.ofDays(1))) {
      return;
    }
    for (Node node : probe.plan().nodes()) {
      initial
          .getOrDefault(node, Map.of())
          .forEach(
              (field, digests) -> {
                if (restored.instances(node).stream()
                    .allMatch(instance -> digests.contains(instance.fieldsAtOpen().get(field)))) {
                  probe.report(new Evidence.UnsavedField(node.label(), field));
                }
              });
    }
  }
}
