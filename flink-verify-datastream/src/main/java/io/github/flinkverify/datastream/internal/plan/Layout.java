package io.github.flinkverify.datastream.internal.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.runtime.jobgraph.DistributionPattern;
import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.JobVertexID;

/** How a job's tasks are laid out at some parallelism. Chains stay as they were compiled. */
public final class Layout {

  private final JobPlan plan;
  private final int jobParallelism;
  private final Map<JobVertexID, Integer> widths = new HashMap<>();

  /** The layout that the job was built with. */
  public Layout(JobPlan plan) {
    this(plan, plan.parallelism());
  }

  private Layout(JobPlan plan, int jobParallelism) {
    this.plan = plan;
    this.jobParallelism = jobParallelism;
    plan.nodes().forEach(node -> widths.put(node.vertex().getID(), node.parallelism()));
  }

  /**
   * The layout at another job-wide parallelism. Operators with a parallelism of their own keep it,
   * and so does all that is tied to them by forward edges.
   *
   * @param pinned further operators that keep theirs
   */
  public static Layout rescaled(JobPlan plan, int parallelism, Predicate<Node> pinned) {
    Set<JobVertexID> fixed = new HashSet<>();
    for (Node node : plan.nodes()) {
      JobVertex vertex = node.vertex();
      boolean tooWide = vertex.getMaxParallelism() > 0 && vertex.getMaxParallelism() < parallelism;
      if (node.isFed()
          || pinned.test(node)
          || tooWide
          || vertex.isParallelismConfigured()
          || node.parallelism() != plan.parallelism()) {
        fixed.add(vertex.getID());
      }
    }
    for (int before = -1; before != fixed.size(); ) {
      before = fixed.size();
      for (JobVertex vertex : plan.graph().getVertices()) {
        for (JobEdge edge : vertex.getInputs()) {
          List<JobVertexID> ends = List.of(vertex.getID(), edge.getSource().getProducer().getID());
          if (edge.isForward() && ends.stream().anyMatch(fixed::contains)) {
            fixed.addAll(ends);
          }
        }
      }
    }
    Layout layout = new Layout(plan, parallelism);
    layout.widths.replaceAll((vertex, width) -> fixed.contains(vertex) ? width : parallelism);
    return layout;
  }

  /** The operators that have no parallelism of their own, and are tied to one that does. */
  public List<Node> heldBack() {
    return plan.nodes().stream()
        .filter(node ->
            parallelism(node) != jobParallelism
                && node.parallelism() == plan.parallelism()
                && !node.vertex().isParallelismConfigured()
                && node.vertex().getInputs().stream().anyMatch(edge -> !edge.isForward()))
        .toList();
  }

  /** Whether any task differs in parallelism from the way the job was built. */
  public boolean isRescaled() {
    return !widths.equals(new Layout(plan).widths);
  }

  public int parallelism(Node node) {
    return width(node.vertex());
  }

  /** How many tasks hold an operator. */
  public int tasks() {
    return widths.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** How many slots the job takes. A batch job can run its tasks one after another. */
  public int slots() {
    Map<Object, Integer> groups = new HashMap<>();
    plan.nodes()
        .forEach(node ->
            groups.merge(
                node.vertex().getSlotSharingGroup().getSlotSharingGroupId(),
                parallelism(node),
                Math::max));
    return plan.isBatch() ? 1 : groups.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** How many channels connect its tasks. */
  public int channels() {
    return plan.nodes().stream()
        .map(Node::vertex)
        .distinct()
        .mapToInt(vertex -> width(vertex) * channels(vertex))
        .sum();
  }

  /** Whether threads race to deliver records or watermarks to an operator that may act on time. */
  public boolean hasRaceInTime() {
    return raced().stream().anyMatch(plan::isTimed);
  }

  /** The operators to which threads race to deliver. */
  public List<Node> raced() {
    Set<Integer> raced = new HashSet<>();
    for (Node node : plan.nodes()) {
      if (channels(node.vertex()) > 1 || node.inputs().stream().anyMatch(raced::contains)) {
        raced.add(node.index());
      }
    }
    return plan.nodes().stream().filter(node -> raced.contains(node.index())).toList();
  }

  /** Writes the layout into the job's graph. */
  public void apply() {
    if (!plan.isBatch()) {
      plan.nodes().forEach(node -> node.vertex().setParallelism(parallelism(node)));
    }
  }

  private int channels(JobVertex vertex) {
    int channels = 0;
    for (JobEdge edge : vertex.getInputs()) {
      int producers = width(edge.getSource().getProducer());
      channels +=
          edge.getDistributionPattern() == DistributionPattern.ALL_TO_ALL
              ? producers
              : -Math.floorDiv(-producers, width(vertex));
    }
    return channels;
  }

  private int width(JobVertex vertex) {
    return widths.getOrDefault(vertex.getID(), 1);
  }
}
