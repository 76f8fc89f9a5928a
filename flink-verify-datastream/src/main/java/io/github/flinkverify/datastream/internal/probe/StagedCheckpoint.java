package io.github.flinkverify.datastream.internal.probe;

import java.util.concurrent.atomic.AtomicInteger;

/** What the tasks of a deployment do at the checkpoint that is about to be taken. */
public final class StagedCheckpoint {
  /** A checkpoint like any other. */
  public static final StagedCheckpoint ORDINARY = new StagedCheckpoint(Kind.ORDINARY, false);

  /** What becomes of it. */
  public enum Kind {
    ORDINARY,
    /** Every task takes its snapshot, and it is aborted. */
    ABORTED,
    /** It is aborted before it reaches the last tasks. */
    ABORTED_HALF_WAY,
    /** It completes, the tasks hear of that, and the job will go back to it. */
    LAST,
    /** The same, but the tasks never hear. */
    LAST_UNNOTIFIED
  }

  private final Kind kind;
  private final boolean silencing;
  private final AtomicInteger reached = new AtomicInteger();

  /** A checkpoint after which, if it is {@code silencing}, no operator's output goes anywhere. */
  public StagedCheckpoint(Kind kind, boolean silencing) {
    this.kind = kind;
    this.silencing = silencing;
  }

  Kind kind() {
    return kind;
  }

  boolean isSilencing() {
    return silencing;
  }

  boolean isRestorePoint() {
    return kind == Kind.LAST || kind == Kind.LAST_UNNOTIFIED;
  }

  /** Counts a task that it has reached, and returns whether that task is to abort it. */
  boolean abortsAtThis(int tasks) {
    // An earlier abort would keep some tasks from their snapshot, and not the same ones each time.
    return (kind == Kind.ABORTED || kind == Kind.ABORTED_HALF_WAY)
        && reached.incrementAndGet() == tasks;
  }
}
