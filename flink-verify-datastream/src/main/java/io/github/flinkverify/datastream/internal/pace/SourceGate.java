package io.github.flinkverify.datastream.internal.pace;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One source subtask's place in the pacer's order. Its fields are guarded by the pacer. */
public final class SourceGate {

  enum State {
    /** It may have a record, and waits for its turn to look. */
    READY,
    /** It had none for a while. It looks freely, and a record that it finds waits for a turn. */
    SILENT,
    ENDED
  }

  /** What a gate needs to know of its source. */
  public interface Source {
    /** A name that is the same in every run, and orders the sources. */
    String id();

    /** What findings call it. */
    String label();

    /**
     * The watermark that it has brought about: the lowest goes next. MAX_VALUE takes turns with
     * any.
     */
    long rank();

    /** Whether it gets a turn only when no other source can take one. */
    default boolean goesLast() {
      return false;
    }

    /** How long it keeps its turn without emitting. */
    Duration grace();

    /** Whether it will end, so that a silence is only slowness. */
    boolean isBounded();

    /** Flushes and reports what its task has written. */
    void settle();

    /**
     * Whether a checkpoint would hold its position wherever it stands, even before its first
     * record.
     */
    boolean holdsItsPosition();

    /** The lock to give up while it stands at a cut, if it emits from a thread of its own. */
    @Nullable Object checkpointLock();
  }

  private static final long LOOK_AGAIN_MILLIS = 2;

  final Source source;
  State state = State.READY;
  long credit;
  long servedAt = -1;
  long passedOverUntil;
  long emitted;
  boolean holdsRecord;
  boolean parked;
  boolean overtaken;
  boolean needsQuiet;
  boolean unsettled;
  CompletableFuture<Void> opened = CompletableFuture.completedFuture(null);
  private final SourcePacer pacer;

  SourceGate(SourcePacer pacer, Source source) {
    this.pacer = pacer;
    this.source = source;
  }

  /** What the source must wait for before it looks for a record, or null if it may look now. */
  public @Nullable CompletableFuture<Void> closed() {
    if (pacer.isUnrestricted()) {
      return null;
    }
    synchronized (pacer) {
      if (pacer.admits(this)) {
        return null;
      }
      if (opened.isDone()) {
        opened = new CompletableFuture<>();
      }
      return opened;
    }
  }

  /** Called before each record, which it holds back until the source has a turn. */
  public void beforeRecord() throws InterruptedException {
    if (pacer.isUnrestricted()) {
      return;
    }
    Object lock = source.checkpointLock();
    while (!pacer.spend(this)) {
      source.settle();
      if (!pacer.awaitTurn(this, false) && lock != null) {
        pacer.announce();
        synchronized (lock) {
          lock.wait(LOOK_AGAIN_MILLIS);
        }
      }
    }
  }

  /**
   * Called before a record that is behind its own watermark. Only such a record can be late, so it
   * alone must meet every watermark that came before it.
   */
  public void beforeStraggler() throws InterruptedException {
    if (pacer.holdsStraggler()) {
      source.settle();
      pacer.awaitTurn(this, true);
    }
  }

  /** Called when the source has looked for a record, whether or not it found one. */
  public void looked() {
    if (!pacer.isUnrestricted() && pacer.hasSpentTurn(this)) {
      source.settle();
      pacer.endTurn(this, State.READY);
    }
  }

  /** Called when the source has emitted its last watermark. */
  public void ended() {
    source.settle();
    pacer.endTurn(this, State.ENDED);
    pacer.announce();
  }
}
