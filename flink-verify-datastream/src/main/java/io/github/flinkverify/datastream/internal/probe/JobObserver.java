package io.github.flinkverify.datastream.internal.probe;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.classfile.FunctionLines;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.state.Histories;
import io.github.flinkverify.datastream.internal.state.StateSampler;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what a job's probes saw into core's terms. */
public final class JobObserver {

  private JobObserver() {}

  /** The observation of a job whose tasks have ended. */
  public static Job observe(JobProbe job) {
    List<Operator> operators =
        job.plan().nodes().stream().map(node -> operator(job, node)).toList();
    List<Operator> sources =
        job.plan().nodes().stream()
            .filter(Node::isSource)
            .map(node -> operators.get(node.index()))
            .toList();
    List<Evidence> evidence = job.evidence();
    for (Node node : job.plan().nodes()) {
      job.instances(node).stream()
          .flatMap(instance -> instance.examination().omissions())
          .forEach(job::report);
      evidence.addAll(FunctionLines.of(node.label(), node.factory()));
      if (needsUid(job, node, operators.get(node.index()))) {
        evidence.add(new Evidence.NoUid(node.label()));
      }
    }
    Job seen =
        new Job(
            job.plan().graph().getName(),
            sources.stream().mapToLong(Operator::recordsOut).sum(),
            job.request().condition().baseline() == null
                ? 0
                : sources.stream().mapToLong(Operator::outputDigest).sum(),
            operators,
            evidence);
    for (OperatorSupport support : OperatorSupports.ALL) {
      seen = support.conclude(job, seen);
    }
    return seen;
  }

  /** The disorder that reaches each operator that can drop late records. */
  public static Stream<Disorder> disorders(JobProbe job) {
    return job.plan().nodes().stream()
        .filter(node -> lateTerms(job, node) != null)
        .map(job::disorder);
  }

  /** Each operator's records and watermark as they stand, a line each. Any thread may ask. */
  public static String standing(JobProbe job) {
    Deployment current = job.deployments().get(job.deployments().size() - 1);
    StringBuilder text = new StringBuilder();
    for (Node node : job.plan().nodes()) {
      List<OperatorProbe> instances = job.instances(node);
      String watermarks =
          current.instances(node).stream()
              .map(it -> node.isOrigin() ? it.origin().latest() : it.watermark())
              .distinct()
              .map(mark -> mark == Long.MIN_VALUE ? "none" : Words.time(mark))
              .collect(joining(" and "));
      text.append(
          String.format(
              "  \"%s\": watermark %s, %s in, %s out\n",
              node.label(),
              watermarks.isEmpty() ? "none" : watermarks,
              Words.number(instances.stream().mapToLong(OperatorProbe::recordsIn).sum()),
              Words.number(instances.stream().mapToLong(OperatorProbe::recordsOut).sum())));
    }
    return text.toString();
  }

  private static Operator operator(JobProbe job, Node node) {
    List<OperatorProbe> instances = job.instances(node);
    Lateness.Terms terms = lateTerms(job, node);
    List<List<StateSampler>> samplers =
        job.deployments().stream()
            .map(deployment ->
                deployment.instances(node).stream()
                    .map(OperatorProbe::sampler)
                    .filter(Objects::nonNull)
                    .toList())
            .toList();
    return new Operator(
        Integer.toString(node.index()),
        node.name(),
        node.uid(),
        node.parallelism(),
        node.inputs().stream().map(String::valueOf).toList(),
        instances.stream().mapToLong(OperatorProbe::recordsIn).sum(),
        instances.stream().mapToLong(OperatorProbe::recordsOut).sum(),
        instances.stream().mapToLong(instance -> instance.tap().digest()).sum(),
        terms == null ? null : job.lateness(node).lateness(job.disorder(node), true, terms),
        instances.isEmpty() ? List.of() : Histories.of(samplers, instances.get(0).advice()),
        examinedFor(job, node));
  }

  private static List<String> examinedFor(JobProbe job, Node node) {
    List<OperatorProbe> instances = job.instances(node);
    return Stream.of(Check.values())
        .filter(check ->
            !instances.isEmpty()
                && (check == Check.OBJECT_REUSE
                    ? precedesReruns(job) && !ChainedRecords.mayBeShared(job, node)
                    : instances.stream().allMatch(it -> it.examination().isComplete(check))))
        .map(Check::id)
        .toList();
  }

  private static boolean precedesReruns(JobProbe job) {
    return job.request().observed() == null && job.request().settings().depth() != Depth.QUICK;
  }

  // A connector's state shows only in a checkpoint. A sink's committer takes its uid from the sink.
  private static boolean needsUid(JobProbe job, Node node, Operator seen) {
    List<OperatorProbe> instances = job.instances(node);
    if (node.uid() != null
        || instances.isEmpty()
        || node.role() == Node.Role.COLLECTOR
        || node.isFed()) {
      return false;
    }
    OperatorProbe first = instances.get(0);
    if (!first.advice().takesUid() || OperatorKinds.isCommitter(first.operator())) {
      return false;
    }
    if (node.isSource()) {
      return first.examination().heldState()
          && !Graphs.isMadeUp(node.source())
          && !OperatorKinds.SQL_ROWS.isInstance(
              first.config().getTypeSerializerOut(first.loader()));
    }
    Object sink = Graphs.sink(node.factory());
    return !seen.states().isEmpty() || Graphs.storesWriterState(sink) || Graphs.commits(sink);
  }

  private static Lateness.@Nullable Terms lateTerms(JobProbe job, Node node) {
    List<OperatorProbe> instances = job.instances(node);
    return instances.isEmpty() ? null : instances.get(0).lateTerms();
  }
}
