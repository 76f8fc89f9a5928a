package io.github.flinkverify.datastream.internal.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.accumulators.SerializedListAccumulator;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectSinkFunction;

/** Answers Flink's collecting iterators from tapes. It makes them wait where they would poll. */
public final class CollectService {

  private static final String VERSION = "tape";
  // A sink that is never idle announces its records only in bulk.
  private static final long LOOK_AGAIN_MILLIS = 50;

  private final Map<OperatorID, Reader> readers = new HashMap<>();
  private final Object signal = new Object();
  private boolean ended;

  private static final class Reader {
    final CollectedOutput collectedOutput;
    final String accumulator;
    long offset;

    Reader(CollectedOutput collectedOutput, String accumulator) {
      this.collectedOutput = collectedOutput;
      this.accumulator = accumulator;
    }

    List<byte[]> take() {
      List<byte[]> records =
          collectedOutput.take().stream().map(entry -> entry.bytes().array()).toList();
      offset += records.size();
      return records;
    }
  }

  /** Adds the tape of a sink. */
  public CollectedOutput add(String accumulator, OperatorID sink) {
    Reader reader = new Reader(new CollectedOutput(signal, true), accumulator);
    readers.put(sink, reader);
    return reader.collectedOutput;
  }

  public boolean serves(OperatorID sink) {
    return readers.containsKey(sink);
  }

  /** Waits until any tape has records or the job has ended, and returns whether one has. */
  public boolean awaitRecords() throws InterruptedException {
    return await(readers.values());
  }

  /** Waits for a sink's next records. There are none only if the job has ended. */
  public CoordinationResponse next(OperatorID sink) throws InterruptedException {
    Reader reader = requireNonNull(readers.get(sink));
    synchronized (signal) {
      await(List.of(reader));
      List<byte[]> records = reader.take();
      return new CollectCoordinationResponse(VERSION, reader.offset, records);
    }
  }

  /** Notes the job's end. One that ran to the end of its input commits all that it wrote. */
  public void end(boolean finished) {
    synchronized (signal) {
      if (finished) {
        readers.values().forEach(reader -> reader.collectedOutput.commitAll());
      }
      ended = true;
      signal.notifyAll();
    }
  }

  /** The accumulators in which iterators look for the last records. They have had them all. */
  public Map<String, Object> accumulators() throws IOException {
    Map<String, Object> accumulators = new HashMap<>();
    for (Reader reader : readers.values()) {
      SerializedListAccumulator<byte[]> list = new SerializedListAccumulator<>();
      list.add(
          CollectSinkFunction.serializeAccumulatorResult(0, VERSION, 0, List.of()),
          BytePrimitiveArraySerializer.INSTANCE);
      accumulators.put(reader.accumulator, list.getLocalValue());
    }
    return accumulators;
  }

  private boolean await(Collection<Reader> any) throws InterruptedException {
    synchronized (signal) {
      while (any.stream().noneMatch(reader -> reader.collectedOutput.hasUnread())) {
        if (ended) {
          return false;
        }
        signal.wait(LOOK_AGAIN_MILLIS);
      }
      return true;
    }
  }
}
