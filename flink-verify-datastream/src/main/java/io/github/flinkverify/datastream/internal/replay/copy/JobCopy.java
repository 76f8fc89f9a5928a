package io.github.flinkverify.datastream.internal.replay.copy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.datastream.internal.flink.SqlRows;
import io.github.flinkverify.datastream.internal.plan.Node;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.StateObjectCollection;
import org.apache.flink.runtime.checkpoint.TaskStateSnapshot;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.OperatorStreamStateHandle;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * One copy of each of some operators, connected as in the job. Each call returns when all that it
 * set off is done.
 */
public final class JobCopy implements AutoCloseable {
  private final Harness harness;
  private final CopyPlan plan;
  private final List<Original> originals;
  private final NavigableMap<Integer, OperatorCopy> copies = new TreeMap<>();
  private final Map<Integer, Outlet> outlets = new TreeMap<>();
  private final List<Channel> channels = new ArrayList<>();
  private Harness.Task task;
  private Tap tap = (node, record) -> {};
  private @Nullable CopyFailure failure;
  private boolean holdsWatermarks;
  private long checkpoints;

  /** Sees each record that a copy emits. */
  public interface Tap {
    void emitted(Original from, StreamRecord<Object> record);
  }

  /** Opens copies of some operators, which must include the copied ones upstream of them. */
  public JobCopy(Harness harness, CopyPlan plan, List<Original> originals, long now)
      throws Exception {
    this.harness = harness;
    this.plan = plan;
    this.originals = originals;
    Set<Integer> included = originals.stream().map(Original::index).collect(toSet());
    for (CopyPlan.Edge edge : plan.edges()) {
      if (included.contains(edge.to())) {
        Channel channel =
            new Channel(
                edge,
                plan.logs(plan.node(edge.from()))
                    .get(0)
                    .outputSerializer(edge.tag())
                    .orElseThrow());
        channels.add(channel);
        outlet(edge.from()).channels.add(channel);
      }
    }
    channels.forEach(channel ->
        channels.stream()
            .filter(
                it -> it.edge.to() == channel.edge.to() && it.edge.input() == channel.edge.input())
            .forEach(channel.sameInput::add));
    task = harness.task(now, null);
    open();
  }

  public Collection<OperatorCopy> copies() {
    return copies.values();
  }

  public OperatorCopy copy(Original original) {
    return requireNonNull(copies.get(original.index()));
  }

  public Work work() {
    return task.work;
  }

  public long now() {
    return task.now();
  }

  public void tap(Tap next) {
    tap = next;
  }

  /** Lets no watermark through until the input ends. */
  public void holdWatermarks() {
    holdsWatermarks = true;
  }

  /** Keeps all further records from a source or an assigner, which stays open. */
  public void silence(int origin) {
    channels.stream()
        .filter(channel ->
            plan.isCopied(origin) ? channel.edge.to() == origin : channel.edge.from() == origin)
        .forEach(channel -> channel.silent = true);
  }

  /** The highest watermark so far, short of the last one, or MIN_VALUE. */
  public long newestWatermark() {
    return outlets.values().stream()
        .mapToLong(outlet -> outlet.watermark)
        .filter(it -> it != Long.MAX_VALUE)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  /** The last watermark that an operator has emitted, or MIN_VALUE. */
  public long watermarkOf(int node) {
    return outlet(node).watermark;
  }

  /** Emits a record for an operator that is not copied. */
  public void record(int feeder, @Nullable OutputTag<?> tag, StreamRecord<Object> record) {
    outlet(feeder).record(tag, record);
    rethrow();
  }

  /** Emits a watermark for an operator. */
  public void watermark(int node, long watermark) {
    outlet(node).watermark(watermark);
    rethrow();
  }

  /** Has the operators behind one go on without its watermarks. */
  public void idle(int feeder) {
    outlet(feeder).idle(true);
    rethrow();
  }

  /** Moves the clock on, which fires the timers that are due. */
  public void advanceClock(long time) {
    run(null, () -> task.advanceTo(time));
    copies.values().forEach(copy -> run(copy, copy::settle));
    rethrow();
  }

  /**
   * Lets time pass in which only keys come that are of no interest: the clock and each watermark
   * move on.
   */
  public void skip(long millis) {
    advanceClock(now() + millis);
    for (OperatorCopy copy : copies.values()) {
      run(copy, copy::askForWatermark);
    }
    advanceWatermarks(millis);
  }

  /** Moves on each watermark, and not the clock. */
  public void advanceWatermarks(long millis) {
    outlets.forEach((node, outlet) -> {
      if (startsWatermarks(node)
          && !outlet.idle
          && outlet.watermark != Long.MIN_VALUE
          && outlet.watermark < Long.MAX_VALUE - millis) {
        outlet.watermark(outlet.watermark + millis);
      }
    });
    rethrow();
  }

  /** Ends every input, as a bounded job does. */
  public void finish() {
    holdsWatermarks = false;
    plan.feeders()
        .forEach(feeder -> {
          outlet(feeder.index()).idle(false);
          outlet(feeder.index()).watermark(Long.MAX_VALUE);
        });
    copies.values().forEach(copy -> run(copy, copy::finish));
    rethrow();
  }

  /** Completes a checkpoint that nothing will restore. */
  public void checkpoint() {
    long id = ++checkpoints;
    copies.values().forEach(copy -> run(copy, () -> copy.checkpoint(id)));
    rethrow();
  }

  /**
   * Takes a checkpoint, and goes on with new copies that are restored from it.
   *
   * @param besideOthers whether a parallel operator gets its share of the operator state of two
   *     instances like itself
   */
  public void restore(boolean besideOthers) throws Exception {
    long id = ++checkpoints;
    TaskStateSnapshot snapshot = new TaskStateSnapshot();
    for (OperatorCopy copy : copies.values()) {
      Node node = copy.original().node();
      run(
          copy,
          () ->
              snapshot.putSubtaskStateByOperatorID(
                  node.operatorId(),
                  besideOthers && node.parallelism() > 1
                      ? shared(copy.snapshot(id))
                      : copy.snapshot(id)));
    }
    rethrow();
    close();
    task = harness.task(now(), snapshot);
    open();
    // A restore on the cluster carries the watermarks over too.
    for (Channel channel : channels) {
      channel.sent = Long.MIN_VALUE;
      channel.sentIdle = false;
    }
    channels.forEach(Channel::combine);
    rethrow();
  }

  @Override
  public void close() {
    copies.values().forEach(OperatorCopy::close);
  }

  private static OperatorSubtaskState shared(OperatorSubtaskState own) {
    List<OperatorStateHandle> handles = List.copyOf(own.getManagedOperatorState());
    if (handles.isEmpty()) {
      return own;
    }
    // Flink tells instances apart by their handles, and here both have the same. Union state is
    // theirs together.
    Map<String, OperatorStateHandle.StateMetaInfo> union =
        new HashMap<>(handles.get(0).getStateNameToPartitionOffsets());
    union.values().removeIf(state -> state.getDistributionMode() != OperatorStateHandle.Mode.UNION);
    return own.toBuilder()
        .setManagedOperatorState(
            new StateObjectCollection<>(
                List.of(
                    handles.get(0),
                    new OperatorStreamStateHandle(union, handles.get(0).getDelegateStateHandle()))))
        .build();
  }

  private void open() throws Exception {
    for (int i = originals.size() - 1; i >= 0; i--) {
      Original original = originals.get(i);
      Outlet outlet = outlet(original.index());
      outlet.original = original;
      OperatorCopy copy = new OperatorCopy(original, task, outlet);
      copies.put(original.index(), copy);
      channels.stream()
          .filter(channel -> channel.edge.to() == original.index())
          .forEach(channel -> channel.target = copy);
    }
  }

  private boolean startsWatermarks(int node) {
    return !plan.isCopied(node) || plan.node(node).role() == Node.Role.ASSIGNER;
  }

  private Outlet outlet(int node) {
    return outlets.computeIfAbsent(node, any -> new Outlet());
  }

  // An exception must not pass through the functions upstream, which on the cluster would not see
  // it.
  private void run(@Nullable OperatorCopy copy, ThrowingRunnable<Exception> step) {
    try {
      if (failure == null) {
        step.run();
      }
    } catch (Exception | AssertionError | StackOverflowError e) {
      failure =
          failure == null
              ? new CopyFailure(copy == null ? "" : copy.original().label(), e)
              : failure;
    }
  }

  private void rethrow() {
    if (failure != null) {
      throw failure;
    }
  }

  /** Where one operator's records and watermarks leave it. */
  private final class Outlet implements OperatorCopy.Receiver {
    final List<Channel> channels = new ArrayList<>();
    @Nullable Original original;
    long watermark = Long.MIN_VALUE;
    boolean idle;

    @Override
    public void record(@Nullable OutputTag<?> tag, StreamRecord<Object> record) {
      if (original != null) {
        tap.emitted(original, record);
      }
      for (Channel channel : channels) {
        if (!channel.silent && Objects.equals(tag, channel.edge.tag())) {
          OperatorCopy target = requireNonNull(channel.target);
          run(
              target,
              () ->
                  target.record(
                      channel.edge.input(),
                      record.copy(SqlRows.shipped(record.getValue(), channel.serializer))));
        }
      }
    }

    @Override
    public void watermark(long next) {
      if (next > watermark && !holdsWatermarks) {
        watermark = next;
        channels.forEach(Channel::combine);
      }
    }

    @Override
    public void idle(boolean next) {
      if (next != idle) {
        idle = next;
        channels.forEach(Channel::combine);
      }
    }
  }

  /**
   * One edge. The edges into one input share a watermark: the lowest of those that are not idle.
   */
  private final class Channel {
    final CopyPlan.Edge edge;
    final TypeSerializer<Object> serializer;
    final Outlet from;
    final List<Channel> sameInput = new ArrayList<>();
    @Nullable OperatorCopy target;
    long reached = Long.MIN_VALUE;
    long sent = Long.MIN_VALUE;
    boolean sentIdle;
    boolean silent;

    Channel(CopyPlan.Edge edge, TypeSerializer<Object> serializer) {
      this.edge = edge;
      this.serializer = serializer;
      from = outlet(edge.from());
    }

    void combine() {
      reached = silent ? reached : from.watermark;
      long lowest = Long.MAX_VALUE;
      boolean idle = true;
      for (Channel channel : sameInput) {
        idle &= channel.from.idle;
        lowest = channel.from.idle ? lowest : Math.min(lowest, channel.reached);
      }
      sameInput.get(0).send(idle, lowest);
    }

    private void send(boolean idle, long watermark) {
      OperatorCopy copy = requireNonNull(target);
      if (idle != sentIdle && copy.original().node().role() != Node.Role.ASSIGNER) {
        sentIdle = idle;
        run(copy, () -> copy.idle(edge.input(), idle));
      }
      if (!idle && watermark > sent) {
        sent = watermark;
        run(copy, () -> copy.watermark(edge.input(), watermark));
      }
    }
  }
}
