package io.github.flinkverify.datastream.internal.replay;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.replay.copy.CopyPlan;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Lead;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sends a short input in other orders that its watermarks allow. One that changes the output is a
 * lead.
 */
final class OrderTrial implements ReplayTrial {
  // Each lead costs a run of the test.
  private static final int MOST_SWAPS = 5;

  @Override
  public Check check() {
    return Check.ORDERING;
  }

  @Override
  public boolean applies(JobProbe job, Job observed) {
    return ReplayTrial.super.applies(job, observed)
        && !job.plan().isFed()
        && Outputs.isShort(observed);
  }

  @Override
  public List<Omission> leftOut(CopyPlan plan) {
    return Replay.uncopiedWithState(check(), plan);
  }

  @Override
  public void run(Replay replay) throws Exception {
    if (replay.plan.originals().stream().noneMatch(it -> it.canKeep() || it.hasChangingFields())) {
      return;
    }
    Orders orders = new Orders(replay);
    List<Condition.Departure> swaps = orders.swaps();
    List<Node> sources = replay.plan.job().plan().nodes().stream().filter(Node::isSource).toList();
    List<Original> racing = orders.racingTimers();
    int count =
        swaps.size() + (sources.size() > 1 ? sources.size() : 0) + Math.min(1, racing.size());
    if (count == 0) {
      return;
    }
    Outputs outputs = new Outputs(replay);
    List<Condition.Departure> leads = new ArrayList<>();
    boolean overtakingMatters = false;
    for (Node source : sources.size() > 1 ? sources : List.<Node>of()) {
      overtakingMatters |= outputs.changedBy(job -> orders.sendLast(job, source)).isPresent();
    }
    // Which input came first at the operators can differ from the order at the sources, so each is
    // a lead.
    for (int i = 0; overtakingMatters && i < sources.size(); i++) {
      leads.add(Condition.Departure.sourceLast(i));
    }
    if (!racing.isEmpty() && outputs.changedBy(orders::sendInRealTime).isPresent()) {
      racing.forEach(operator -> leads.add(Condition.Departure.inRealTime(operator.index())));
    }
    Map<Outputs.Digest, Condition.Departure> byOutput = new LinkedHashMap<>();
    for (Condition.Departure swap : swaps) {
      outputs
          .changedBy(job -> orders.send(job, swap))
          .ifPresent(output -> byOutput.putIfAbsent(output, swap));
    }
    byOutput.keySet().stream()
        .sorted(comparing(outputs::keepsCount))
        .limit(MOST_SWAPS)
        .map(byOutput::get)
        .forEach(leads::add);
    leads.forEach(lead ->
        replay.report(new Lead("", check().id(), Condition.PLAIN.withDepartures(List.of(lead)))));
    replay.tried(
        check(), "", Words.count(count, "other order") + " of arrival on a copy of the job");
  }
}
