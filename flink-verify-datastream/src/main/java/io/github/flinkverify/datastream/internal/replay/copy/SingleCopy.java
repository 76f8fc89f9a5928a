package io.github.flinkverify.datastream.internal.replay.copy;

import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.flink.SqlRows;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** A copy of one operator instance on its own, which is given what that instance was given. */
public final class SingleCopy implements AutoCloseable {
  private final Harness.Task task;
  private final OperatorCopy copy;
  private final long clockOffset;
  private final List<Emitted> emitted = new ArrayList<>();

  /** A record that it emitted, to a side output or not. */
  public record Emitted(boolean aside, @Nullable Object value, long digest) {}

  /** Opens a copy whose clock is ahead of the observed one by an offset. */
  public SingleCopy(Harness harness, Original original, long clockOffset) throws Exception {
    OperatorLog log = original.log();
    this.clockOffset = clockOffset;
    task = harness.taskLike(log.probe(), log.openedAt() + clockOffset);
    copy =
        new OperatorCopy(
            original,
            task,
            (tag, record) ->
                log.outputSerializer(tag)
                    .ifPresent(serializer ->
                        emitted.add(emitted(tag != null, serializer, record.getValue()))));
  }

  /** Gives it an entry of the log, and returns what it emitted for that. */
  public List<Emitted> take(OperatorLog.Entry entry) throws Exception {
    if (entry.isRecord()) {
      return take(entry, entry.record());
    }
    task.advanceTo(entry.clock() + clockOffset);
    copy.watermark(entry.input(), entry.watermark());
    return drain();
  }

  /** Gives it another record in the place of an entry. */
  public List<Emitted> take(OperatorLog.Entry entry, StreamRecord<Object> record) throws Exception {
    task.advanceTo(entry.clock() + clockOffset);
    copy.record(entry.input(), record);
    return drain();
  }

  /** Gives it the whole log, ends its input, and returns all that it emitted. */
  public List<Emitted> takeAll() throws Exception {
    List<Emitted> all = new ArrayList<>();
    for (OperatorLog.Entry entry : copy.original().log().inputs()) {
      all.addAll(take(entry));
    }
    copy.finish();
    all.addAll(drain());
    return all;
  }

  /** Whether it has set a timer on the clock. */
  boolean usedClock() {
    return task.clock.getNumActiveTimers() > 0 || task.work.clockTimersFired() > 0;
  }

  @Override
  public void close() {
    copy.close();
  }

  // Read back as the log's records are, since a round trip can drop fields and change classes.
  private static Emitted emitted(boolean aside, TypeSerializer<Object> serializer, Object value) {
    try {
      Object copy = Serializers.roundTrip(serializer, value);
      return new Emitted(aside, SqlRows.readable(copy, serializer), UserValues.digest(copy));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Emitted> drain() {
    List<Emitted> since = List.copyOf(emitted);
    emitted.clear();
    return since;
  }
}
