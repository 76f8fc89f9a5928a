package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.pace.SourcePacer;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets chosen records fall behind later ones. A record passes another only if the watermark that it
 * brings is still below the other's timestamp, so no record becomes late.
 */
final class Reordering {

  private final OperatorProbe probe;
  private final TypeSerializer<Object> serializer;
  private final Map<Long, Integer> delays;
  private final ThrowingConsumer<StreamRecord<Object>, Exception> emit;
  private final List<Held> held = new ArrayList<>();
  private @Nullable StreamRecord<Object> undecided;
  private int undecidedDelay;

  private static final class Held {
    final StreamRecord<Object> record;
    final long position;
    final int distance;
    @Nullable Object firstToPass;
    int passed;

    Held(StreamRecord<Object> record, long position, int distance) {
      this.position = position;
      this.record = record;
      this.distance = distance;
    }
  }

  private Reordering(
      OperatorProbe probe,
      TypeSerializer<Object> serializer,
      Map<Long, Integer> delays,
      ThrowingConsumer<StreamRecord<Object>, Exception> emit) {
    this.probe = probe;
    this.serializer = serializer;
    this.delays = delays;
    this.emit = emit;
  }

  /**
   * The reordering for an origin, or null if the run asks for none or a later assigner overrules
   * it.
   */
  static @Nullable Reordering of(
      OperatorProbe probe,
      StreamOperatorParameters<Object> parameters,
      ThrowingConsumer<StreamRecord<Object>, Exception> emit) {
    JobPlan plan = probe.task().job().plan();
    Map<Long, Integer> delays = new HashMap<>();
    for (Condition.Departure departure : probe.task().job().request().condition().departures()) {
      if (departure.kind() == Condition.Departure.Kind.EVENT) {
        delays.put(departure.position(), departure.distance());
      }
    }
    return delays.isEmpty() || !plan.assignersBehind(probe.node()).isEmpty()
        ? null
        : new Reordering(
            probe, parameters.getStreamConfig().getTypeSerializerOut(probe.loader()), delays, emit);
  }

  /** Takes a record, whose fate waits for the watermark that it brings. */
  void offer(StreamRecord<Object> record, long watermark) throws Exception {
    advance(watermark);
    undecided = record.copy(serializer.copy(record.getValue()));
    undecidedDelay = delays.getOrDefault(probe.task().deployment().pacer().emitted() - 1, 0);
  }

  /** Emits all that must come before a watermark. */
  void advance(long watermark) throws Exception {
    release(it -> it.record.getTimestamp() <= watermark);
    StreamRecord<Object> record = undecided;
    undecided = null;
    // With no watermark at all, nothing says that another order is allowed.
    if (record != null
        && undecidedDelay > 0
        && watermark != Long.MIN_VALUE
        && record.getTimestamp() > watermark) {
      held.add(new Held(record, probe.task().deployment().pacer().emitted(), undecidedDelay));
    } else if (record != null) {
      for (Held waiting : held) {
        waiting.firstToPass =
            waiting.passed++ == 0
                ? probe.text().of(serializer.copy(record.getValue()))
                : waiting.firstToPass;
      }
      emit.accept(record);
      release(it -> it.passed >= it.distance);
    }
  }

  private void release(Predicate<Held> due) throws Exception {
    Settings settings = probe.task().job().request().settings();
    for (Held waiting : held.stream().filter(due).toList()) {
      held.remove(waiting);
      SourcePacer pacer = probe.task().deployment().pacer();
      if (waiting.passed > 0 || (pacer.emitted() > waiting.position && pacer.hasSeveralSources())) {
        String others =
            waiting.passed == 0
                ? "later records of another input"
                : settings.sample(waiting.firstToPass)
                    + (waiting.passed == 1
                        ? ""
                        : " and " + Words.number(waiting.passed - 1L) + " more");
        probe
            .task()
            .job()
            .report(
                new Evidence.Departed(
                    probe.node().label(),
                    settings.sample(probe.text().of(waiting.record.getValue()))
                        + " arrives after "
                        + others));
      }
      emit.accept(waiting.record);
    }
  }
}
