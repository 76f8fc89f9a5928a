package io.github.flinkverify.datastream.internal.configuration;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Keeps what reviews of a job's graph have found, until the job has a probe to hear of it. */
public final class Reviews {

  private final List<Evidence> found = new ArrayList<>();
  private final List<Omission> failures = new ArrayList<>();

  /** Reviews the job that is about to start, before anything of ours changes it. */
  public synchronized void add(StreamGraph graph) {
    try {
      found.addAll(GraphReview.of(graph));
    } catch (RuntimeException | LinkageError e) {
      failures.add(Omission.ownFailure(Check.CONFIGURATION.id(), e));
    }
  }

  /** Adds what another look at that job has found. */
  public synchronized void add(List<Evidence> evidence) {
    found.addAll(evidence);
  }

  /** Hands over all that has been found since the last job started. */
  public synchronized void reportTo(JobProbe job) {
    found.forEach(job::report);
    failures.forEach(job::report);
    found.clear();
    failures.clear();
  }
}
