package io.github.flinkverify.datastream.internal.output;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The records that reached one collecting sink. While it withholds, a record is visible only once a
 * checkpoint has committed it, so that a restore can take back the rest.
 */
public final class CollectedOutput {

  // As Flink's own sink does, it holds an endless job back when nobody reads.
  private static final long MOST_UNREAD_BYTES = 64 << 20;
  private static final int WAKE_EVERY = 1_024;

  private final Object signal;
  private final boolean limited;
  private final Deque<Entry> visible = new ArrayDeque<>();
  private final List<Entry> withheld = new ArrayList<>();
  private final NavigableMap<Long, Long> marks = new TreeMap<>();
  private boolean withholding;
  private boolean discarding;
  private long committed;
  private long unreadBytes;

  /**
   * A serialized record.
   *
   * @param timestamp MIN_VALUE if it has none
   * @param group its key, or else its subtask: records of one group have a definite order
   */
  public record Entry(ByteBuffer bytes, long timestamp, @Nullable Object group) {}

  /**
   * An empty output.
   *
   * @param signal the lock of the output, which is notified when there is something to read
   * @param limited whether the job waits when too much is unread
   */
  public CollectedOutput(Object signal, boolean limited) {
    this.signal = signal;
    this.limited = limited;
  }

  void append(Entry entry) throws InterruptedException {
    synchronized (signal) {
      if (discarding) {
        return;
      }
      if (withholding) {
        withheld.add(entry);
        return;
      }
      show(entry);
      if (committed % WAKE_EVERY == 0) {
        signal.notifyAll();
      }
      while (limited && unreadBytes > MOST_UNREAD_BYTES) {
        signal.notifyAll();
        signal.wait();
      }
    }
  }

  /** Wakes readers, for a sink that has nothing more for now. */
  public void announce() {
    synchronized (signal) {
      if (!visible.isEmpty()) {
        signal.notifyAll();
      }
    }
  }

  /** Starts or stops withholding, and forgets what was withheld. */
  public void restart(boolean withhold) {
    synchronized (signal) {
      withheld.clear();
      marks.clear();
      withholding = withhold;
    }
  }

  void mark(long checkpoint) {
    synchronized (signal) {
      marks.put(checkpoint, committed + withheld.size());
    }
  }

  void commit(long checkpoint) {
    synchronized (signal) {
      Map.Entry<Long, Long> mark = marks.floorEntry(checkpoint);
      if (mark != null) {
        release((int) Math.max(0, mark.getValue() - committed));
        marks.headMap(checkpoint, true).clear();
      }
    }
  }

  void failOver(OptionalLong checkpoint) {
    synchronized (signal) {
      checkpoint.ifPresent(this::commit);
      restart(withholding);
    }
  }

  /** Withholds from now on, since a restore may take back what follows the next checkpoint. */
  public void withhold() {
    synchronized (signal) {
      withholding = true;
    }
  }

  /** Makes visible what came before the latest checkpoint's barrier. */
  public void commitLatest() {
    commit(Long.MAX_VALUE);
  }

  /** Drops all that comes from now on, since nobody will read it. */
  public void discard() {
    synchronized (signal) {
      discarding = true;
      visible.clear();
      unreadBytes = 0;
      signal.notifyAll();
    }
  }

  boolean hasBatch() {
    synchronized (signal) {
      return visible.size() >= WAKE_EVERY || (limited && unreadBytes > MOST_UNREAD_BYTES);
    }
  }

  /** Makes all that is withheld visible. */
  public void commitAll() {
    synchronized (signal) {
      release(withheld.size());
    }
  }

  public boolean hasUnread() {
    synchronized (signal) {
      return !visible.isEmpty();
    }
  }

  List<Entry> peek() {
    synchronized (signal) {
      return List.copyOf(visible);
    }
  }

  /** Removes and returns the visible records. */
  public List<Entry> take() {
    synchronized (signal) {
      List<Entry> taken = new ArrayList<>(visible);
      visible.clear();
      unreadBytes = 0;
      signal.notifyAll();
      return taken;
    }
  }

  private void release(int count) {
    List<Entry> released = withheld.subList(0, count);
    released.forEach(this::show);
    released.clear();
    signal.notifyAll();
  }

  private void show(Entry entry) {
    visible.add(entry);
    committed++;
    unreadBytes += entry.bytes().remaining() + 100L;
  }
}
