package io.github.flinkverify.datastream.internal.pace;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.github.flinkverify.spi.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which source may emit. In lock-step, one emits at a time, the lowest watermark first, and
 * the job drains between turns. Otherwise all run freely, up to the cut if there is one. Where only
 * stragglers need it, lock-step ends after a few records, and begins again at the first straggler.
 */
public final class SourcePacer {

  // After this many records turns grow, and only stragglers wait for the job to drain.
  private static final long STRICT_RECORDS = 2_000;
  private static final long FIRST_RECORDS = 16;
  private static final long LONG_TURN = 2_048;
  private static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();

  private final InFlight inFlight;
  private final int sources;
  private final List<SourceGate> gates = new ArrayList<>();
  private final Map<Long, Integer> passOver;
  private final Consumer<String> departed;
  private volatile boolean lockStep;
  private volatile boolean unrestricted;
  private volatile boolean relaxed;
  private boolean mayRelease;
  private boolean released;
  private @Nullable InputPosition cut;
  private @Nullable SourceGate holder;
  private boolean started;
  private boolean holdsEnds;
  private boolean gaveUp;
  private long emitted;
  private long strictUntil;
  private long lookingSince = -1;
  private long progress;
  private long progressAt = System.nanoTime();

  /**
   * A pacer for some number of source subtasks.
   *
   * @param passOver by position, for how many records the source whose turn it is falls behind
   * @param departed hears of each of those that takes effect
   */
  public SourcePacer(
      InFlight inFlight,
      int sources,
      boolean lockStep,
      boolean strict,
      Map<Long, Integer> passOver,
      Consumer<String> departed) {
    this.inFlight = inFlight;
    this.sources = sources;
    this.lockStep = lockStep && sources > 0;
    this.unrestricted = !this.lockStep;
    this.strictUntil = strict ? Long.MAX_VALUE : STRICT_RECORDS;
    this.passOver = new HashMap<>(passOver);
    this.departed = departed;
    if (this.lockStep) {
      inFlight.onDrained(this::advance);
    }
  }

  /** Adds a source subtask that has opened. */
  public synchronized SourceGate join(SourceGate.Source source) {
    SourceGate gate = new SourceGate(this, source);
    gates.add(gate);
    gates.sort(comparing(it -> it.source.id()));
    return gate;
  }

  /** Gives the first turn, once every task has opened. */
  public synchronized void start(boolean onlyStragglersWait) {
    if (onlyStragglersWait && strictUntil == STRICT_RECORDS) {
      strictUntil = FIRST_RECORDS;
      mayRelease = true;
    }
    started = true;
    advance();
  }

  /**
   * Sets or lifts the cut.
   *
   * @param holdEnds whether sources that run out stay open, which a later checkpoint needs
   */
  public synchronized void cutAt(@Nullable InputPosition next, boolean holdEnds) {
    cut = next;
    holdsEnds = holdEnds;
    unrestricted = !lockStep && cut == null && !holdsEnds;
    openAdmitted();
    advance();
  }

  /** Whether the sources stand at the cut, or have all ended short of it. */
  public synchronized boolean isAtCut() {
    return started
        && gates.stream()
            .allMatch(gate -> gate.state == SourceGate.State.ENDED || standsAtCut(gate));
  }

  /** Whether there are sources, and all have ended and are free to close. */
  public synchronized boolean hasRunOut() {
    return started
        && !holdsEnds
        && sources > 0
        && gates.stream().allMatch(gate -> gate.state == SourceGate.State.ENDED);
  }

  /** Whether every source has ended or, in lock-step, has had nothing to emit for a while. */
  public synchronized boolean isAtRest() {
    return started && gates.stream().allMatch(gate -> gate.state != SourceGate.State.READY);
  }

  /** How many records have been emitted. It is exact while there is a cut or lock-step. */
  public synchronized long emitted() {
    return emitted;
  }

  /** The cut that would stop each source where it stands now. */
  public synchronized InputPosition position() {
    Map<String, Long> bySource = new TreeMap<>();
    gates.forEach(gate -> bySource.put(gate.source.id(), gate.emitted));
    return new InputPosition(emitted, bySource);
  }

  /**
   * Goes back to single records, for a straggler that appeared beyond its source's task, and
   * returns whether turns had grown.
   */
  public synchronized boolean beStrict() {
    boolean grown = lockStep && emitted > strictUntil;
    strictUntil = Long.MAX_VALUE;
    return grown;
  }

  /** Lets the sources run freely from now on. */
  public synchronized void giveUp() {
    gaveUp |= lockStep || released;
    released = false;
    lockStep = false;
    holder = null;
    cutAt(cut, holdsEnds);
  }

  /** Whether lock-step was needed and could not be kept. */
  public synchronized boolean gaveUp() {
    return gaveUp;
  }

  /** Takes the turn from a source that has nothing, and notices a job that cannot drain. */
  public synchronized void tick() {
    long now = System.nanoTime();
    long current = emitted + inFlight.progress();
    boolean idle =
        started && inFlight.isDrained() && gates.stream().noneMatch(gate -> gate.holdsRecord);
    if (current != progress || idle || gates.size() < sources) {
      progress = current;
      progressAt = now;
    }
    if (lockStep && now - progressAt > PATIENCE_NANOS) {
      giveUp();
    } else if (holder != null
        && lookingSince >= 0
        && now - lookingSince > holder.source.grace().toNanos()) {
      holder.overtaken = sources > 1 && holder.source.isBounded();
      endTurn(holder, SourceGate.State.SILENT);
    } else {
      advance();
    }
  }

  /** Whether a source that has run out must keep its task open. */
  public synchronized boolean holdsEnds() {
    return holdsEnds;
  }

  /** Whether sources neither take turns nor stop anywhere. */
  public boolean isUnrestricted() {
    return unrestricted;
  }

  public boolean hasSeveralSources() {
    return sources > 1;
  }

  public boolean isLockStep() {
    return lockStep;
  }

  /** Whether a watermark may wait for a few more records, unless one of them is behind it. */
  public boolean isRelaxed() {
    return relaxed;
  }

  /** Takes turns from now on if a straggler needs them, and returns whether it does. */
  synchronized boolean holdsStraggler() {
    mayRelease = false;
    if (released) {
      released = false;
      lockStep = true;
      unrestricted = false;
      progressAt = System.nanoTime();
      gates.forEach(gate -> gate.unsettled = true);
    }
    return lockStep;
  }

  /** Wakes those who wait for the cut, when a source has stopped without any traffic to show it. */
  void announce() {
    inFlight.wake();
  }

  boolean admits(SourceGate gate) {
    if (gate.state == SourceGate.State.ENDED) {
      return !holdsEnds;
    }
    return !stopsAtCut(gate)
        && (!lockStep || gate == holder || gate.state == SourceGate.State.SILENT);
  }

  synchronized boolean spend(SourceGate gate) {
    // A reader cannot be checkpointed in the middle of a poll, so it runs over the cut.
    boolean mustStop = stopsAtCut(gate) && gate.source.checkpointLock() != null;
    gate.parked =
        mustStop || (!inFlight.isStopped() && lockStep && (gate != holder || gate.credit == 0));
    if (gate.parked) {
      return false;
    }
    gate.credit = Math.max(0, gate.credit - 1);
    // It had this record all along, so the clock has decided the order.
    gaveUp |= gate.overtaken;
    gate.emitted++;
    emitted++;
    lookingSince = gate.source.checkpointLock() == null ? -1 : System.nanoTime();
    if (cut != null && stopsAtCut(gate)) {
      gate.credit = 0;
    }
    return true;
  }

  synchronized boolean hasSpentTurn(SourceGate gate) {
    if (gate == holder && lookingSince < 0) {
      lookingSince = System.nanoTime();
    }
    return gate == holder && gate.credit == 0;
  }

  /**
   * Waits with a record in hand. Returns false, without a turn, if the source must stop at the cut.
   */
  synchronized boolean awaitTurn(SourceGate gate, boolean straggler) throws InterruptedException {
    boolean singleTurn = straggler && emitted <= strictUntil && !relaxed;
    if (singleTurn && inFlight.isQuiet()) {
      return true;
    }
    gate.holdsRecord = true;
    gate.needsQuiet = straggler;
    if (singleTurn) {
      gate.servedAt = -1;
    }
    try {
      endTurn(gate, SourceGate.State.READY);
      while (lockStep && gate != holder && !inFlight.isStopped()) {
        if (!straggler && stopsAtCut(gate) && gate.source.checkpointLock() != null) {
          return false;
        }
        wait(TimeUnit.NANOSECONDS.toMillis(PATIENCE_NANOS));
      }
      if (straggler) {
        gate.credit = Math.max(0, gate.credit - 1);
        lookingSince = gate.source.checkpointLock() == null ? -1 : System.nanoTime();
      }
      return lockStep && gate == holder;
    } finally {
      gate.holdsRecord = false;
      gate.needsQuiet = false;
    }
  }

  synchronized void endTurn(SourceGate gate, SourceGate.State next) {
    gate.state = next;
    gate.unsettled = false;
    if (gate == holder) {
      holder = null;
    }
    advance();
  }

  private synchronized void advance() {
    if (!lockStep || holder != null || !started || !inFlight.isDrained()) {
      return;
    }
    relaxed = strictUntil == FIRST_RECORDS && emitted >= strictUntil;
    if (relaxed && mayRelease) {
      mayRelease = false;
      released = true;
      lockStep = false;
      cutAt(cut, holdsEnds);
      return;
    }
    SourceGate next = choose();
    Integer distance = passOver.remove(emitted);
    if (next != null && distance != null) {
      next.passedOverUntil = emitted + distance;
      SourceGate other = requireNonNull(choose());
      if (other != next) {
        departed.accept(
            "after "
                + Words.count(emitted, "record")
                + ", "
                + next.source.label()
                + " falls behind "
                + other.source.label()
                + " for "
                + Words.count(distance, "record"));
      }
      next = other;
    }
    if (next != null && (!next.needsQuiet || inFlight.isQuiet())) {
      holder = next;
      next.credit = emitted < strictUntil ? 1 : LONG_TURN;
      next.servedAt = emitted;
      lookingSince = System.nanoTime();
      next.opened.complete(null);
    }
    if (next == null || next.holdsRecord) {
      notifyAll();
    }
  }

  private @Nullable SourceGate choose() {
    SourceGate best = null;
    for (SourceGate gate : gates) {
      boolean overruns =
          gate.holdsRecord && (gate.needsQuiet || gate.source.checkpointLock() == null);
      if (gate.state == SourceGate.State.READY
          && (overruns || !stopsAtCut(gate))
          && (best == null || precedes(gate, best))) {
        best = gate;
      }
    }
    return best;
  }

  private boolean precedes(SourceGate gate, SourceGate other) {
    // One that ran freely until now may be in the middle of a record, or hold a watermark.
    if (gate.unsettled != other.unsettled) {
      return gate.unsettled;
    }
    if (gate.source.goesLast() != other.source.goesLast()) {
      return other.source.goesLast();
    }

    boolean passedOver = gate.passedOverUntil > emitted;
    if (passedOver != other.passedOverUntil > emitted) {
      return !passedOver;
    }
    long rank = gate.source.rank();
    long otherRank = other.source.rank();
    boolean byTime = rank != otherRank && rank != Long.MAX_VALUE && otherRank != Long.MAX_VALUE;
    return byTime ? rank < otherRank : gate.servedAt < other.servedAt;
  }

  // A source function that has not begun to run may not have its restored position yet.
  private boolean standsAtCut(SourceGate gate) {
    return stopsAtCut(gate) && (gate.parked || gate.source.holdsItsPosition());
  }

  private boolean stopsAtCut(SourceGate gate) {
    if (cut == null) {
      return false;
    }
    Long own = cut.bySource().get(gate.source.id());
    return own == null ? emitted >= cut.records() : gate.emitted >= own;
  }

  private void openAdmitted() {
    gates.stream().filter(this::admits).forEach(gate -> gate.opened.complete(null));
    notifyAll();
  }
}
