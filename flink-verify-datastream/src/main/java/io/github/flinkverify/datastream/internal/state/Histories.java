package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.spi.observation.StateHistory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Joins the samples of an operator's instances into one history for each state. */
public final class Histories {

  private static final int POINTS = 40;

  private Histories() {}

  /** The histories, given the operator's samplers in each deployment of the job, oldest first. */
  public static List<StateHistory> of(List<List<StateSampler>> deployments, Advice advice) {
    Map<String, StateScan.Reading> states = new TreeMap<>();
    deployments.forEach(samplers -> samplers.forEach(sampler -> states.putAll(sampler.known())));
    List<StateHistory> histories = new ArrayList<>();
    states.forEach((name, reading) -> {
      StateHistory history = history(name, reading, deployments, advice);
      if (history.unreleased().entries() > 0
          || history.curves().get(0).stream().anyMatch(sample -> sample.size().entries() > 0)) {
        histories.add(history);
      }
    });
    return histories;
  }

  private static StateHistory history(
      String name, StateScan.Reading reading, List<List<StateSampler>> all, Advice advice) {
    // Every instance holds the same broadcast state, which only the second input can write.
    boolean broadcast = reading.kind() == StateHistory.Kind.BROADCAST;
    List<List<StateSampler>> deployments =
        all.stream()
            .map(samplers -> broadcast ? samplers.stream().limit(1).toList() : samplers)
            .toList();
    List<StateSampler> last = deployments.get(deployments.size() - 1);
    BitSet grownBy = new BitSet();
    deployments.forEach(samplers -> samplers.forEach(sampler -> grownBy.or(sampler.grownBy(name))));

    List<List<StateHistory.Sample>> curves = new ArrayList<>();
    curves.add(
        curve(name, broadcast && !last.isEmpty() ? last.get(0).inputs() - 1 : -1, deployments));
    if (!broadcast && grownBy.cardinality() == 1) {
      curves.add(curve(name, grownBy.nextSetBit(0), deployments));
    }
    return new StateHistory(
        name,
        reading.kind(),
        reading.hasTtl() ? StateHistory.Retention.EXPIRES : advice.retention(name, reading.kind()),
        curves,
        last.stream()
            .map(sampler -> sampler.unreleased(name))
            .reduce(StateHistory.Size.ZERO, StateHistory.Size::plus),
        advice.remedy(name, reading.kind()));
  }

  // Instances sample at counts of their own, so each is read at the same share of its input.
  private static List<StateHistory.Sample> curve(
      String name, int input, List<List<StateSampler>> deployments) {
    List<StateHistory.Sample> joined =
        new ArrayList<>(List.of(new StateHistory.Sample(0, StateHistory.Size.ZERO)));
    for (List<StateSampler> samplers : deployments) {
      List<List<StateHistory.Sample>> curves =
          samplers.stream()
              .map(sampler -> sampler.curve(name, input))
              .filter(curve -> !curve.isEmpty())
              .toList();
      long earlier = joined.get(joined.size() - 1).events();
      long events = curves.stream().mapToLong(Histories::length).sum();
      long steps = Math.min(POINTS, events);
      for (int step = 1; step <= steps; step++) {
        double share = (double) step / steps;
        StateHistory.Size size =
            curves.stream()
                .map(curve -> StateHistory.sizeAt(curve, share * length(curve)))
                .reduce(StateHistory.Size.ZERO, StateHistory.Size::plus);
        joined.add(new StateHistory.Sample(earlier + Math.round(share * events), size));
      }
    }
    return joined;
  }

  private static long length(List<StateHistory.Sample> curve) {
    return curve.get(curve.size() - 1).events();
  }
}
