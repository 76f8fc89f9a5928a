package io.github.flinkverify.datastream.internal.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.accumulators.SerializedListAccumulator;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectSinkFunction;

/** Answers Flink's collecting iterators from memory. It makes them wait where they would poll. */
public final class CollectService {
  private static final String VERSION = "memory";

  // An iterator sleeps this long after an empty answer. So a job that may end keeps its records for
  // as long, in the hope that the same answer can be its last.
  private static final Duration ITERATORS_SLEEP = Duration.ofMillis(100);

  private final Map<OperatorID, Reader> readers = new HashMap<>();
  private final Object signal = new Object();
  private final boolean mayEnd;
  private boolean ended;

  private static final class Reader {
    final CollectedOutput output;
    final String accumulator;
    long offset;

    Reader(CollectedOutput output, String accumulator) {
      this.output = output;
      this.accumulator = accumulator;
    }

    List<byte[]> take() {
      List<byte[]> records = output.take().stream().map(entry -> entry.bytes().array()).toList();
      offset += records.size();
      return records;
    }
  }

  /** The service of a job whose input may or may not end. */
  public CollectService(boolean mayEnd) {
    this.mayEnd = mayEnd;
  }

  /** Adds the output of a sink. */
  public CollectedOutput add(String accumulator, OperatorID sink) {
    Reader reader = new Reader(new CollectedOutput(signal, true), accumulator);
    readers.put(sink, reader);
    return reader.output;
  }

  public boolean serves(OperatorID sink) {
    return readers.containsKey(sink);
  }

  /** Whether the job has any iterator. */
  public boolean hasIterators() {
    return !readers.isEmpty();
  }

  /** Waits for a sink's next records. There are none only if the job has ended. */
  public CoordinationResponse next(OperatorID sink) throws InterruptedException {
    Reader reader = requireNonNull(readers.get(sink));
    long keptUntil = System.nanoTime() + (mayEnd ? ITERATORS_SLEEP.toNanos() : 0);
    synchronized (signal) {
      while (!ended
          && !reader.output.hasBatch()
          && !(reader.output.hasUnread() && System.nanoTime() >= keptUntil)) {
        // A sink that is never idle announces its records only in bulk.
        signal.wait(ITERATORS_SLEEP.toMillis() / 4);
      }
      List<byte[]> records = reader.take();
      return new CollectCoordinationResponse(VERSION, reader.offset, records);
    }
  }

  /** Drops all further output, so that the job can finish with nobody reading. */
  public void discard() {
    readers.values().forEach(reader -> reader.output.discard());
  }

  /** Notes the job's end. One that ran to the end of its input commits all that it wrote. */
  public void end(boolean finished) {
    synchronized (signal) {
      if (finished) {
        readers.values().forEach(reader -> reader.output.commitAll());
      }
      ended = true;
      signal.notifyAll();
    }
  }

  /**
   * The accumulators in which each iterator of a finished job finds the records that it has not
   * had.
   */
  public Map<String, Object> accumulators() throws IOException {
    Map<String, Object> accumulators = new HashMap<>();
    synchronized (signal) {
      for (Reader reader : readers.values()) {
        reader.output.commitAll();
        long offset = reader.offset;
        SerializedListAccumulator<byte[]> list = new SerializedListAccumulator<>();
        List<byte[]> rest =
            reader.output.peek().stream().map(entry -> entry.bytes().array()).toList();
        list.add(
            CollectSinkFunction.serializeAccumulatorResult(
                offset, VERSION, offset + rest.size(), rest),
            BytePrimitiveArraySerializer.INSTANCE);
        accumulators.put(reader.accumulator, list.getLocalValue());
      }
    }
    return accumulators;
  }
}
