package io.github.flinkverify.kafka.internal.source;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** How far the sources of one run have read. Flink's threads write it, and the test's reads it. */
public final class Positions {

  /** A topic's partition. */
  public record Partition(String topic, int index) {
    @Override
    public String toString() {
      return "partition " + index + " of " + topic;
    }
  }

  /** One reader's place in one partition. A restore makes a new one, further back. */
  final class Cursor {
    private final Partition partition;
    private final long stop;
    private volatile long next;
    private volatile long awaited = Long.MAX_VALUE;

    private Cursor(Partition partition, long start, long stop) {
      this.partition = partition;
      this.next = start;
      this.stop = stop;
    }

    void passed(long offset) {
      next = offset + 1;
      if (offset + 1 >= awaited) {
        awaited = Long.MAX_VALUE;
        changes.release();
      }
    }
  }

  private final Set<Cursor> open = ConcurrentHashMap.newKeySet();
  private final Set<Partition> everAssigned = ConcurrentHashMap.newKeySet();
  private final Set<Partition> bounded = ConcurrentHashMap.newKeySet();
  private final Map<Map.Entry<Partition, Long>, Integer> failures = new ConcurrentHashMap<>();
  // Without it, the gaps in two restores would look alike: neither has a reader.
  private final AtomicLong generation = new AtomicLong();
  private final Semaphore changes = new Semaphore(0);

  Cursor assign(Partition partition, long start, long stop) {
    Cursor cursor = new Cursor(partition, start, stop);
    generation.incrementAndGet();
    open.add(cursor);
    if (stop != Long.MAX_VALUE) {
      bounded.add(partition);
    }
    everAssigned.add(partition);
    changes.release();
    return cursor;
  }

  void close(Collection<Cursor> cursors) {
    open.removeAll(cursors);
    changes.release();
  }

  /** Counts a failure on a record, and returns how many it has caused. */
  int failedAt(Partition partition, long offset) {
    return failures.merge(Map.entry(partition, offset), 1, Integer::sum);
  }

  public boolean anyWasAssigned() {
    return !everAssigned.isEmpty();
  }

  public boolean isAssigned(Partition partition) {
    return open.stream().anyMatch(cursor -> cursor.partition.equals(partition));
  }

  public boolean isBeingRead(String topic) {
    return open.stream().anyMatch(cursor -> cursor.partition.topic().equals(topic));
  }

  /** A value that equals an earlier one only if no reader has moved, come or gone since. */
  public Object snapshot() {
    Map<Cursor, Long> now = new HashMap<>();
    open.forEach(cursor -> now.put(cursor, cursor.next));
    return List.of(generation.get(), now);
  }

  /** Why the records before {@code end} are not all read yet, if they are not. */
  public Optional<String> backlog(Partition partition, long end) {
    List<Cursor> readers = open.stream().filter(each -> each.partition.equals(partition)).toList();
    if (readers.isEmpty()) {
      // While a topic's other partitions are read, this one is only between two readers.
      boolean finished =
          bounded.contains(partition)
              || (everAssigned.contains(partition) && !isBeingRead(partition.topic()));
      return finished ? Optional.empty() : Optional.of("no KafkaSource reads " + partition);
    }
    for (Cursor reader : readers) {
      long needed = Math.min(end, reader.stop);
      reader.awaited = needed;
      if (reader.next < needed) {
        return Optional.of(
            "the source has read %s up to offset %d of %d"
                .formatted(partition, reader.next, needed));
      }
    }
    return Optional.empty();
  }

  /** Waits until the last {@link #backlog} may be gone, or for at most the given time. */
  public void awaitChange(Duration longest) throws InterruptedException {
    if (changes.tryAcquire(longest.toMillis(), TimeUnit.MILLISECONDS)) {
      changes.drainPermits();
    }
  }
}
