package io.github.flinkverify.datastream.internal.standin;

import io.github.flinkverify.datastream.internal.flink.UserValues;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one subtask of a source has emitted, across the job's failures. After a failure it is
 * emitted again from here, and whatever the source itself repeats is left out.
 *
 * @param <E> an emitted record or watermark
 */
public final class SourceLog<E> {
  private final List<E> entries = new ArrayList<>();
  private final boolean mayBeConsuming;
  private @Nullable Long firstDigest;
  private int dropped;
  private int forwarded;
  private int sourceAt;
  private int forwardedAtCheckpoint;
  private int sourceAtCheckpoint = -1;
  private int firstRecordAt;
  private boolean undecided;
  private boolean guessed;
  private boolean stoodIn;
  private boolean keeping = true;

  /** The log of a source that, if it takes its records from a queue, will not start over. */
  public SourceLog(boolean mayBeConsuming) {
    this.mayBeConsuming = mayBeConsuming;
  }

  /**
   * Whether a source's class, or one around it, has a static queue or iterator to take records
   * from.
   */
  public static boolean mayBeConsuming(Object source) {
    return Stream.<Class<?>>iterate(source.getClass(), Objects::nonNull, Class::getEnclosingClass)
        .flatMap(type -> UserValues.staticFieldTypes(type).stream())
        .anyMatch(
            type -> Queue.class.isAssignableFrom(type) || Iterator.class.isAssignableFrom(type));
  }

  /**
   * Takes what the source has just emitted, and returns false if it is only a repeat.
   *
   * @param record the value, or null if the entry is no record
   */
  public synchronized boolean add(E entry, @Nullable Object record) {
    if (record != null && firstDigest == null) {
      firstDigest = UserValues.digest(record);
      firstRecordAt = size();
    } else if (undecided) {
      if (record == null) {
        return false;
      }
      undecided = false;
      guessed = !Objects.equals(firstDigest, UserValues.digest(record));
      sourceAt = guessed && mayBeConsuming ? size() : firstRecordAt;
    }
    if (sourceAt++ < size()) {
      return false;
    }
    entries.add(entry);
    return true;
  }

  /** The first entry that has not reached the job, if there is one. */
  public synchronized @Nullable E next() {
    return forwarded < size() ? entries.get(forwarded - dropped) : null;
  }

  /** Notes that {@link #next} has reached the job. */
  public synchronized void advance() {
    forwarded++;
    if (!keeping && forwarded == size()) {
      dropped = forwarded;
      entries.clear();
    }
  }

  /** How many entries have not reached the job. */
  public synchronized int backlog() {
    return size() - forwarded;
  }

  /** How many entries it has had. */
  public synchronized int size() {
    return dropped + entries.size();
  }

  /**
   * Notes the checkpoint that a restore will go back to, and whether it holds the source's
   * position.
   */
  public synchronized void checkpoint(boolean holdsPosition) {
    forwardedAtCheckpoint = forwarded;
    sourceAtCheckpoint = holdsPosition && !undecided ? sourceAt : -1;
  }

  /** Goes back to the checkpoint, for a new instance of the source. */
  public synchronized void restart() {
    forwarded = Math.max(dropped, forwardedAtCheckpoint);
    undecided = sourceAtCheckpoint < 0 && firstDigest != null;
    stoodIn |= undecided;
    sourceAt = Math.max(0, sourceAtCheckpoint);
    // A source that stored its position must itself bring all that comes after it.
    if (sourceAtCheckpoint >= 0) {
      entries
          .subList(
              Math.min(entries.size(), Math.max(forwarded, sourceAt) - dropped), entries.size())
          .clear();
    }
  }

  /** Forgets all, for a source that goes back by itself. */
  public synchronized void clear() {
    entries.clear();
    firstDigest = null;
    dropped = 0;
    forwarded = 0;
    sourceAt = 0;
    forwardedAtCheckpoint = 0;
  }

  /** Lets go of each entry once it has reached the job, since no failure is to come. */
  public synchronized void stopKeeping() {
    keeping = false;
  }

  /** Whether it has made up for a source that stored no position. */
  public synchronized boolean stoodIn() {
    return stoodIn;
  }

  /** Whether such a source came back with other records, so that its place had to be guessed. */
  public synchronized boolean guessed() {
    return guessed;
  }
}
