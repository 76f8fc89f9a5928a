package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.plan.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The watermarks at a checkpoint. Flink does not restore them, and a job whose input has late
 * records would give other results for that alone.
 */
public final class Watermarks {

  /** Those of a job that has not run. */
  public static final Watermarks NONE = new Watermarks();

  // A subtask whose input has ended has none.
  private final Map<Integer, List<OptionalLong>> bySubtask = new HashMap<>();
  private final Map<Integer, Map<String, Long>> bySplit = new HashMap<>();

  private Watermarks() {}

  /** Those of a deployment that is quiet. */
  public static Watermarks of(Deployment deployment) {
    Watermarks marks = new Watermarks();
    for (Node node : deployment.job().plan().nodes()) {
      if (node.isOrigin()) {
        List<OriginTap> taps =
            deployment.instances(node).stream().map(OperatorProbe::origin).toList();
        marks.bySubtask.put(
            node.index(),
            taps.stream()
                .map(tap ->
                    tap.latest() == Long.MAX_VALUE && !tap.hasLeftEventTime()
                        ? OptionalLong.empty()
                        : OptionalLong.of(tap.latest()))
                .toList());
        Map<String, Long> splits =
            marks.bySplit.computeIfAbsent(node.index(), index -> new HashMap<>());
        // A split that has been silent since the last restore still stands where it did then.
        splits.putAll(deployment.restored().bySplit(node));
        taps.forEach(tap ->
            tap.splitStreams()
                .forEach((split, watermarked) ->
                    splits.merge(split, watermarked.standing().watermark(), Math::max)));
      }
    }
    return marks;
  }

  /**
   * Where a subtask starts. One whose input had ended finds that out again, from the others' mark.
   */
  long of(Node node, int subtask, int parallelism) {
    List<OptionalLong> marks = bySubtask.getOrDefault(node.index(), List.of());
    // A source's splits can move to another subtask in any restore.
    boolean own =
        marks.size() == parallelism
            && node.role() == Node.Role.ASSIGNER
            && marks.get(subtask).isPresent();
    return own
        ? marks.get(subtask).getAsLong()
        : marks.stream().flatMapToLong(OptionalLong::stream).min().orElse(Long.MIN_VALUE);
  }

  Map<String, Long> bySplit(Node node) {
    return bySplit.getOrDefault(node.index(), Map.of());
  }
}
