package io.github.flinkverify.datastream.internal.standin;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Learns whether a source stores a position, from the splits that its readers get and snapshot. */
public final class StoredPositions {
  private final Source<?, ?, ?> source;
  private volatile boolean assigned;
  private volatile boolean snapshotted;
  private volatile boolean moved;
  private volatile boolean storedAny;

  public StoredPositions(Source<?, ?, ?> source) {
    this.source = source;
  }

  /** Whether it stores nothing that tells how far it has read, as far as is known yet. */
  public boolean isStub() {
    return !moved && (!assigned || snapshotted);
  }

  /** Whether a checkpoint has shown that it does store a position. */
  public boolean hasMoved() {
    return moved;
  }

  /** Whether a checkpoint has held any split of a reader's. */
  public boolean storedAny() {
    return storedAny || !snapshotted;
  }

  /** The interceptors that follow one reader. */
  public Map<String, Forwarding.Interceptor> interceptors(SourceReader<?, ?> reader) {
    Set<ByteBuffer> given = new HashSet<>();
    AtomicBoolean polled = new AtomicBoolean();
    // A reader that makes up its own split has moved only when that differs from the first.
    Forwarding.Interceptor poll =
        (arguments, original) -> {
          if (!polled.getAndSet(true) && given.isEmpty()) {
            given.addAll(ownSplits(reader));
          }
          return original.call(arguments);
        };
    Forwarding.Interceptor addSplits =
        (arguments, original) -> {
          given.addAll(serialized((List<?>) arguments[0]));
          assigned |= !given.isEmpty();
          return original.call(arguments);
        };
    Forwarding.Interceptor snapshot =
        (arguments, original) -> {
          Object splits = original.call(arguments);
          Set<ByteBuffer> stored = splits == null ? Set.of() : serialized((List<?>) splits);
          synchronized (this) {
            moved |= polled.get() && !stored.equals(given);
            storedAny |= !stored.isEmpty();
            snapshotted = true;
          }
          return splits;
        };
    return Map.of("addSplits", addSplits, "snapshotState", snapshot, "pollNext", poll);
  }

  private Set<ByteBuffer> ownSplits(SourceReader<?, ?> reader) {
    try {
      return serialized(reader.snapshotState(0));
    } catch (RuntimeException e) {
      return Set.of();
    }
  }

  @SuppressWarnings("unchecked")
  private Set<ByteBuffer> serialized(List<?> splits) {
    Set<ByteBuffer> all = new HashSet<>();
    try {
      for (Object split : splits) {
        all.add(
            ByteBuffer.wrap(
                ((SimpleVersionedSerializer<Object>) (Object) source.getSplitSerializer())
                    .serialize(split)));
      }
    } catch (IOException | RuntimeException e) {
      // A serializer that cannot write a split stores nothing.
    }
    all.removeIf(bytes -> !bytes.hasRemaining());
    return all;
  }
}
