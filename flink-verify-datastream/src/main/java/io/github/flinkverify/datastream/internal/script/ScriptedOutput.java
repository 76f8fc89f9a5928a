package io.github.flinkverify.datastream.internal.script;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.output.CollectingSink;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.internal.script.Transcript;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.jspecify.annotations.Nullable;

/** One output of a scripted job: what has come out and has not been taken. */
public final class ScriptedOutput<T> {

  private final ScriptRunner driver;
  private final String name;
  private final TypeInformation<T> type;
  private final List<Emitted<T>> untaken = new ArrayList<>();
  private final Transformation<?> sink;
  private final boolean merged;
  private @Nullable TypeSerializer<T> serializer;
  private @Nullable CollectedOutput collectedOutput;
  private int shown;

  /** A record and its timestamp, which is MIN_VALUE if it has none. */
  public record Emitted<T>(T value, long timestamp) {}

  ScriptedOutput(ScriptRunner driver, String name, DataStream<T> stream) {
    this.driver = driver;
    this.name = name;
    type = stream.getType();
    // A keyed stream would make the sink keyed too.
    DataStream<T> plain =
        new DataStream<>(stream.getExecutionEnvironment(), stream.getTransformation());
    // A union's inputs may differ in parallelism, and a forward edge would tie them all to the
    // sink's.
    merged = stream.getTransformation() instanceof UnionTransformation;
    sink =
        (merged ? plain.global() : plain)
            .transform(name, TypeInformation.of(Object.class), new CollectingSink.Placeholder<>())
            .getTransformation();
  }

  /** Removes and returns all that has come out. */
  public List<Emitted<T>> take() {
    driver.start();
    List<Emitted<T>> taken = List.copyOf(untaken);
    untaken.clear();
    shown = 0;
    return taken;
  }

  /** Chains the sink to its input, where the order and the key of each record are still known. */
  void complete(StreamExecutionEnvironment environment) {
    Transformation<?> input = sink.getInputs().get(0);
    while (input instanceof SideOutputTransformation) {
      input = input.getInputs().get(0);
    }
    sink.setParallelism(
        merged ? 1 : input.getParallelism(), merged || input.isParallelismConfigured());
    serializer = Serializers.of(type, environment.getConfig());
  }

  /**
   * Gathers what the quiet job has emitted. Records of one key keep their order. Between keys,
   * where threads race, the earlier timestamp goes first and then the lesser text.
   */
  void collect() {
    List<CollectedOutput.Entry> entries = collectedOutput().take();
    Map<Object, Deque<Emitted<T>>> groups = new LinkedHashMap<>();
    for (CollectedOutput.Entry entry : entries) {
      groups
          .computeIfAbsent(
              entry.group() == null ? new Object() : entry.group(), any -> new ArrayDeque<>())
          .add(read(entry));
    }
    if (groups.size() == 1) {
      groups.values().forEach(untaken::addAll);
      return;
    }
    PriorityQueue<Head<T>> heads =
        new PriorityQueue<>(
            comparingLong((Head<T> head) -> head.first().timestamp()).thenComparing(Head::text));
    groups.values().forEach(group -> heads.add(Head.of(group)));
    while (!heads.isEmpty()) {
      Head<T> head = heads.remove();
      untaken.add(head.first());
      if (!head.rest().isEmpty()) {
        heads.add(Head.of(head.rest()));
      }
    }
  }

  void endStep(Transcript transcript) {
    transcript.emitted(
        name, untaken.subList(shown, untaken.size()).stream().map(Emitted::value).toList());
    shown = untaken.size();
  }

  private CollectedOutput collectedOutput() {
    if (collectedOutput == null) {
      JobProbe probe = driver.job().probe();
      collectedOutput =
          requireNonNull(probe.collectedOutputs().get(probe.plan().node(sink.getId()).index()));
    }
    return collectedOutput;
  }

  private Emitted<T> read(CollectedOutput.Entry entry) {
    try {
      return new Emitted<>(
          requireNonNull(serializer).deserialize(new DataInputDeserializer(entry.bytes().array())),
          entry.timestamp());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Head<T>(Emitted<T> first, String text, Deque<Emitted<T>> rest) {
    static <T> Head<T> of(Deque<Emitted<T>> group) {
      Emitted<T> first = group.removeFirst();
      return new Head<>(first, UserValues.sortText(first.value()), group);
    }
  }
}
