package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.time.WatermarkedStream;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Finds the inputs that were silent while they were open, and the operators that waited for them.
 */
final class Silences {

  // An input that ends after the others have barely started was not seen to hold them back.
  private static final int EVENTS_BEFORE_ITS_END = 10;

  private final JobProbe job;
  private final Map<OperatorProbe, Look> looks = new ConcurrentHashMap<>();

  /** An origin's open streams by name, and where every stream of the job stood at that time. */
  private record Look(
      Map<String, WatermarkedStream> open,
      Map<WatermarkedStream, WatermarkedStream.Standing> all,
      boolean ended) {}

  Silences(JobProbe job) {
    this.job = job;
  }

  /** Looks around, on an origin's thread, as it sends its last watermark or is cancelled. */
  void look(OperatorProbe origin, boolean ended) {
    if (!job.triesTypes() || looks.containsKey(origin) || job.plan().isBatch()) {
      return;
    }
    origin.examination().guard(List.of(Check.STALLED_WATERMARK), () -> lookAround(origin, ended));
  }

  private void lookAround(OperatorProbe origin, boolean ended) {
    origin
        .origin()
        .splitStreams()
        .forEach((split, watermarked) -> {
          if (Operators.isIdle(origin.operator(), split)) {
            watermarked.canIdle();
          }
        });
    Map<WatermarkedStream, WatermarkedStream.Standing> all = new HashMap<>();
    job.plan().nodes().stream()
        .filter(Node::isOrigin)
        .forEach(node ->
            watermarkedStreams(node)
                .forEach(watermarked -> all.put(watermarked, watermarked.standing())));
    looks.put(origin, new Look(openStreams(origin), all, ended));
  }

  List<Evidence> evidence() {
    List<Evidence> found = new ArrayList<>();
    for (Node consumer : job.plan().nodes()) {
      long firstTimer = job.firstTimer(consumer);
      List<Node> origins =
          firstTimer == Long.MAX_VALUE
              ? List.of()
              : job.plan().nearestUpstream(consumer, Node::isOrigin);
      List<WatermarkedStream> feeding = origins.stream().flatMap(this::watermarkedStreams).toList();
      for (OperatorProbe origin :
          origins.stream().flatMap(node -> job.instances(node).stream()).toList()) {
        Look look = looks.get(origin);
        if (look != null && !isStarvedByTheTest(origin)) {
          look.open()
              .forEach((name, watermarked) ->
                  silence(consumer, firstTimer, name, watermarked, feeding, look)
                      .ifPresent(found::add));
        }
      }
    }
    return found;
  }

  private static Optional<Evidence> silence(
      Node consumer,
      long firstTimer,
      String name,
      WatermarkedStream watermarked,
      List<WatermarkedStream> feeding,
      Look look) {
    WatermarkedStream.Standing own = look.all().get(watermarked);
    List<WatermarkedStream.Standing> others =
        feeding.stream()
            .filter(it -> !it.equals(watermarked))
            .map(look.all()::get)
            .filter(Objects::nonNull)
            .toList();
    long events = others.stream().mapToLong(WatermarkedStream.Standing::events).sum();
    if (own == null
        || own.canIdle()
        || events == 0
        || (look.ended() && events < EVENTS_BEFORE_ITS_END)) {
      return Optional.empty();
    }
    long elsewhere =
        others.stream().mapToLong(WatermarkedStream.Standing::watermark).max().orElseThrow();
    return Optional.of(
        new Evidence.Silence(
            consumer.label(),
            name,
            own.events(),
            own.watermark(),
            events,
            Math.min(events, own.eventsSince()),
            elsewhere,
            firstTimer));
  }

  // With few records or keys, which subtask gets them is chance, unless it is a source's own.
  private boolean isStarvedByTheTest(OperatorProbe origin) {
    long records = job.instances(origin.node()).stream().mapToLong(it -> it.tap().records()).sum();
    boolean besideSource =
        job.plan().nodes().stream()
            .anyMatch(node -> node.isSource() && node.vertex().equals(origin.node().vertex()));
    boolean restoredEmpty = origin.task().deployment().isRestored() && origin.tap().records() == 0;
    return restoredEmpty
        || (records > 0
            && origin.node().parallelism() > 1
            && (!besideSource || records < origin.node().parallelism()));
  }

  private Stream<WatermarkedStream> watermarkedStreams(Node origin) {
    return job.instances(origin).stream()
        .flatMap(instance -> instance.origin().watermarkedStreams().stream());
  }

  private Map<String, WatermarkedStream> openStreams(OperatorProbe origin) {
    Node node = origin.node();
    List<WatermarkedStream> watermarkedStreams = origin.origin().watermarkedStreams();
    Map<String, WatermarkedStream> splits = origin.origin().splitStreams();
    String whole =
        "\""
            + node.label()
            + "\""
            + (node.isSource()
                ? ""
                : " behind \"" + job.plan().nodes().get(node.inputs().get(0)).label() + "\"");
    Map<String, WatermarkedStream> named = new TreeMap<>();
    boolean bySplit =
        !watermarkedStreams.isEmpty()
            && watermarkedStreams.get(0).standing().events() == 0
            && (!splits.isEmpty() || origin.tap().records() > 0);
    if (bySplit) {
      splits.forEach((split, watermarked) ->
          named.put("partition \"" + split + "\" of " + whole, watermarked));
    } else if (!watermarkedStreams.isEmpty()) {
      boolean allSilent =
          watermarkedStreams(node).allMatch(watermarked -> watermarked.standing().events() == 0);
      named.put(
          allSilent || node.parallelism() == 1
              ? "input " + whole
              : "subtask " + origin.subtask() + " of " + whole,
          watermarkedStreams.get(0));
    }
    return named;
  }
}
