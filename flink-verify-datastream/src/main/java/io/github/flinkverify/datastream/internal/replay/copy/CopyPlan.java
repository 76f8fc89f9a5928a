package io.github.flinkverify.datastream.internal.replay.copy;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.code.CodeScan;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Which of a job's operators are copied, and how they connect. What a source or any other operator
 * that is left out emitted in the observed run is the input of the copies behind it.
 */
public final class CopyPlan {
  private final JobProbe job;
  private final NavigableMap<Integer, Original> originals = new TreeMap<>();
  private final Map<Integer, String> reasons = new HashMap<>();
  private final Map<Integer, Behaviour> behaviours = new HashMap<>();
  private final Set<Edge> edges = new LinkedHashSet<>();
  private final MessageDigest identity;

  /** A stream from one operator to an input of another. */
  public record Edge(int from, @Nullable OutputTag<?> tag, int to, int input) {}

  /** Plans to copy each operator whose code stays inside the job. */
  public CopyPlan(JobProbe job) throws Exception {
    this.job = job;
    identity = MessageDigest.getInstance("SHA-256");
    for (Node node : job.plan().nodes()) {
      logs(node).forEach(OperatorLog::leaveTask);
      OperatorLog busiest =
          logs(node).stream()
              .max(
                  comparingLong(
                      log -> log.inputs().stream().filter(OperatorLog.Entry::isRecord).count()))
              .orElse(null);
      if (busiest == null) {
        reasons.put(node.index(), "it is a sink, or did not start");
        continue;
      }
      connect(busiest.probe());
      if (!node.isSource()) {
        examine(node, busiest);
      }
    }
  }

  /** Leaves out each operator whose copy does not reproduce its observed output. */
  public void prove(Harness harness) {
    for (Original original : List.copyOf(originals.values())) {
      String doubt = isCopied(original.index()) ? Fidelity.doubt(harness, original) : null;
      if (doubt != null) {
        leaveOut(original.index(), doubt);
        // Such as partial aggregates, whose times and counts cannot be moved on as a row's can.
        if (OperatorKinds.isSql(original.log().probe().operator())) {
          job.plan()
              .consumers(original.node())
              .forEach(next ->
                  leaveOut(next.index(), "its input may be in a form that only Flink can make"));
        }
      }
    }
    // An operator that is left out for a broken log has no output to stand in for it either.
    for (Edge edge : edges) {
      if (!originals.containsKey(edge.from())
          && logs(node(edge.from())).stream().anyMatch(log -> log.failure() != null)) {
        leaveOut(edge.to(), "its input cannot be serialized");
      }
    }
  }

  /** The same for two plans whose copies would do the same. Ask once. */
  public String identity() {
    for (Node node : job.plan().nodes()) {
      identity.update(
          (node.label() + node.inputs() + node.parallelism() + reasons.get(node.index()))
              .getBytes(StandardCharsets.UTF_8));
      for (OperatorLog log : logs(node)) {
        log.outputs()
            .forEach(entry -> {
              identity.update(entry.bytes());
              identity.update(String.valueOf(entry.time()).getBytes(StandardCharsets.UTF_8));
            });
      }
    }
    return HexFormat.of().formatHex(identity.digest());
  }

  public JobProbe job() {
    return job;
  }

  /** The operators that are copied, upstream first. */
  public Collection<Original> originals() {
    return originals.values();
  }

  public boolean isCopied(int node) {
    return originals.containsKey(node);
  }

  /** Why an operator is not copied, or null if it is, or if it is a source. */
  public @Nullable String whyNot(Node node) {
    return reasons.get(node.index());
  }

  /** The operators of the job's own that have no copy, although their code has a trait. */
  public List<Node> uncopiedWith(Behaviour.Trait trait) {
    return behaviours.entrySet().stream()
        .filter(it -> !isCopied(it.getKey()) && it.getValue().has(trait))
        .map(it -> node(it.getKey()))
        .filter(Node::runsUsersCode)
        .toList();
  }

  public Set<Edge> edges() {
    return edges;
  }

  public Node node(int index) {
    return job.plan().nodes().get(index);
  }

  public List<OperatorLog> logs(Node node) {
    return OperatorLog.of(job, node);
  }

  /** The operators that are not copied, and feed one that is. */
  public List<Node> feeders() {
    return edges.stream()
        .filter(edge -> !isCopied(edge.from()) && isCopied(edge.to()))
        .map(Edge::from)
        .distinct()
        .sorted()
        .map(this::node)
        .toList();
  }

  /** The copied operators that feed one which is not, such as a sink. */
  public Set<Integer> exits() {
    return originals.keySet().stream()
        .filter(node ->
            job.plan().consumers(node(node)).stream().anyMatch(next -> !isCopied(next.index())))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Some copied operators, with all the copied ones that lead to them. */
  public List<Original> withUpstream(Collection<Original> wanted) {
    BitSet needed = new BitSet();
    wanted.forEach(original -> needed.set(original.index()));
    originals.descendingMap().values().stream()
        .filter(original -> needed.get(original.index()))
        .forEachOrdered(original -> original.node().inputs().forEach(needed::set));
    return originals.values().stream().filter(original -> needed.get(original.index())).toList();
  }

  private void connect(OperatorProbe probe) {
    Set<Integer> known = job.plan().nodes().stream().map(Node::streamId).collect(toSet());
    Stream.concat(
            probe.config().getInPhysicalEdges(OperatorLog.loader()).stream(),
            probe.config().getChainedOutputs(OperatorLog.loader()).stream())
        .filter(edge -> known.contains(edge.getSourceId()) && known.contains(edge.getTargetId()))
        .forEach(edge ->
            edges.add(
                new Edge(
                    job.plan().node(edge.getSourceId()).index(),
                    edge.getOutputTag(),
                    job.plan().node(edge.getTargetId()).index(),
                    Math.max(0, edge.getTypeNumber() - 1))));
  }

  private void examine(Node node, OperatorLog log) throws IOException {
    OperatorProbe probe = log.probe();
    CodeScan scan = new CodeScan(OperatorLog.loader());
    byte[] factory = scan.add(node.factory());
    for (int input = 0; input < probe.config().getNumberOfNetworkInputs(); input++) {
      identity.update(scan.add(probe.config().getStatePartitioner(input, OperatorLog.loader())));
    }
    Behaviour behaviour = scan.behaviour();
    behaviours.put(node.index(), behaviour);
    identity.update(factory);
    identity.update(
        (behaviour.constants()
                + ""
                + probe.task().task().getExecutionConfig().getGlobalJobParameters().toMap())
            .getBytes(StandardCharsets.UTF_8));
    String reason =
        node.factory() instanceof CoordinatedOperatorFactory
            ? "it has a coordinator"
            : behaviour.outside() != null
                ? behaviour.outside() + ", and invented records must stay inside the job"
                : log.failure();
    if (reason == null) {
      originals.put(node.index(), new Original(node, factory, behaviour, log));
    } else {
      reasons.put(node.index(), reason);
    }
  }

  private void leaveOut(int node, String reason) {
    if (originals.remove(node) != null) {
      reasons.put(node, reason);
    }
  }
}
