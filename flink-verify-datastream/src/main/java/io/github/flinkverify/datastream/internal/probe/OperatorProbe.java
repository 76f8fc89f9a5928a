package io.github.flinkverify.datastream.internal.probe;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.ForStTables;
import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.datastream.internal.flink.OperatorParameters;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.state.Advice;
import io.github.flinkverify.datastream.internal.state.StateSampler;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.LatenessRecorder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Watches one instance of one operator, on its task's thread. */
public final class OperatorProbe {

  private final TaskProbe task;
  private final Node node;
  private final StreamConfig config;
  private final OutputTap tap;
  private final long[] watermarks;
  private final List<RecordListener> listeners = new ArrayList<>();
  private final RequestWatch requests;
  private final Examination examination = new Examination(this);
  private final RecordText text = new RecordText();
  private @Nullable Object operator;
  private @Nullable StateWatch state;
  private List<States.Timers> timers = List.of();
  private Lateness.@Nullable Terms lateTerms;
  private Advice advice = Advice.GENERAL;

  private boolean keyed;

  private boolean asyncState;
  private boolean atLastWatermark;
  private boolean sawTimeAdvance;
  private long recordsIn;
  private long firstTimer = Long.MAX_VALUE;

  /** Hears of each record that reaches the operator. */
  public interface RecordListener {
    /** Called before the operator has the record. */
    void before(int input, StreamRecord<Object> record) throws Exception;

    /** The checks that are not run for the operator if this listener throws. */
    default List<Check> serves() {
      return Examination.PROBED;
    }

    /** Called when the operator has opened, before its first record. */
    default void opened() {}

    /** Called before the operator has a watermark. */
    default void beforeWatermark(int input, long watermark) throws Exception {}

    /** Called as the operator emits a record, to the side output with that tag if there is one. */
    default void emits(@Nullable OutputTag<?> tag, StreamRecord<Object> record) {}

    /** Called as the operator emits a watermark. */
    default void emitsWatermark(long watermark) {}

    /** Called once it has processed the record, unless the operator is chained to its input. */
    default void after(int input, StreamRecord<Object> record) throws Exception {}
  }

  OperatorProbe(
      TaskProbe task,
      Node node,
      StreamOperatorParameters<Object> parameters,
      List<OperatorProbe> madeBefore) {
    this.task = task;
    this.node = node;
    config = parameters.getStreamConfig();
    watermarks = new long[Math.max(1, config.getNumberOfNetworkInputs())];
    Arrays.fill(watermarks, Long.MIN_VALUE);
    // A chain is made from its end, so the operators behind this one exist already.
    List<OperatorProbe> chained =
        madeBefore.stream()
            .filter(next ->
                !next.node.isSource()
                    && next.config.getChainIndex() > config.getChainIndex()
                    && next.node.inputs().equals(List.of(node.index())))
            .toList();
    tap =
        node.isOrigin()
            ? new OriginTap(this, parameters, chained)
            : new OutputTap(this, parameters, chained);
    requests = new RequestWatch(this, OperatorParameters.mailbox(parameters));
  }

  /** Flink's own operator object. */
  public Object operator() {
    return requireNonNull(operator);
  }

  public Node node() {
    return node;
  }

  public TaskProbe task() {
    return task;
  }

  public int subtask() {
    return task.subtask();
  }

  public Settings settings() {
    return task.job().request().settings();
  }

  /** The output of a source or an assigner. */
  public OriginTap origin() {
    return (OriginTap) tap;
  }

  /** The watermark that the operator acts on. */
  public long watermark() {
    return timers.isEmpty()
        ? (node.isSource() ? origin().latest() : LongStream.of(watermarks).min().orElseThrow())
        : timers.get(0).watermark();
  }

  public long recordsIn() {
    return recordsIn;
  }

  public long recordsOut() {
    return tap.records();
  }

  /** How many splits a quiet source put in its last checkpoint. */
  public long splits() {
    return States.listStates(operator()).values().stream()
        .mapToLong(state -> StreamSupport.stream(state.get().spliterator(), false).count())
        .sum();
  }

  public void listen(RecordListener listener) {
    listeners.add(new GuardedListener(listener, examination));
  }

  public Examination examination() {
    return examination;
  }

  /** Shows each side-output record to a test, and drops those for which it is true. */
  public void claimSideOutputs(BiPredicate<OutputTag<?>, StreamRecord<Object>> claims) {
    tap.claimSideOutputs(claims);
  }

  /** Declares that the operator can drop late records, and returns where to note its arrivals. */
  public LatenessRecorder watchLateness(Lateness.Terms terms) {
    lateTerms = terms;
    examination.recognise();
    return task.job().lateness(node);
  }

  /**
   * The disorder so far in the streams whose watermarks reach the operator. It is slow to work out.
   */
  public Disorder disorder() {
    return task.job().disorder(node);
  }

  /** What findings print for its records. */
  public RecordText text() {
    return text;
  }

  public void advise(Advice better) {
    advice = better;
  }

  @SuppressWarnings("unchecked")
  void made(Object made) {
    operator = made;
    if (tap instanceof OriginTap origin) {
      origin.made();
    }
    if (node.role() == Node.Role.SOURCE) {
      Operators.changeNewReader(
          made, reader -> (SourceReader<Object, ?>) task.job().readers().apply(reader));
    }
    if (!task.job().plan().isBatch()) {
      OperatorSupports.ALL.forEach(
          support -> examination.guard(Examination.PROBED, () -> support.attach(this)));
    }
    task.deployment().add(this);
  }

  void open() throws Exception {
    JobProbe job = task.job();
    ForStTables.keepOpen(operator(), task.task());
    timers = States.timers(operator());
    keyed = States.isKeyed(operator()) && !job.plan().isBatch();
    asyncState = Operators.hasAsyncState(operator());

    listeners.forEach(RecordListener::opened);
    examination.guard(
        Examination.PROBED,
        () -> {
          if (job.triesTypes()) {
            listen(new TypeWatch(this));
            if (config.getStateKeySerializer(loader()) != null) {
              listen(new KeyWatch(this, config));
            }
          }
          state = StateWatch.of(this);
          if (state != null) {
            listen(state);
          }
          examination.opened();
        });
    if (tap instanceof OriginTap origin) {
      origin.open();
    }
  }

  @SuppressWarnings("unchecked")
  Map<String, Forwarding.Interceptor> inputTap(int input) {
    Forwarding.Interceptor record =
        (arguments, original) -> {
          StreamRecord<Object> element = (StreamRecord<Object>) arguments[0];
          beforeRecord(input, element);
          original.call(arguments);
          afterRecord(input, element);
          return null;
        };
    Forwarding.Interceptor watermark =
        (arguments, original) -> {
          if (arguments[0] instanceof Watermark mark) {
            beforeWatermark(input, mark);
          }
          original.call(arguments);
          afterWatermark();
          return null;
        };
    Forwarding.Interceptor status =
        (arguments, original) -> {
          beforeStatus((WatermarkStatus) arguments[0]);
          return original.call(arguments);
        };
    return Map.of("emitRecord", record, "emitWatermark", watermark, "emitWatermarkStatus", status);
  }

  void beforeRecord(int input, StreamRecord<Object> record) throws Exception {
    recordsIn++;
    for (RecordListener listener : listeners) {
      listener.before(input, record);
    }
  }

  private void afterRecord(int input, StreamRecord<Object> record) throws Exception {
    for (RecordListener listener : listeners) {
      listener.after(input, record);
    }
  }

  List<RecordListener> listeners() {
    return listeners;
  }

  void beforeWatermark(int input, Watermark mark) throws Exception {
    for (RecordListener listener : listeners) {
      listener.beforeWatermark(input, mark.getTimestamp());
    }

    watermarks[input] = mark.getTimestamp();
    sawTimeAdvance |=
        mark.getTimestamp() != Long.MAX_VALUE && mark.getTimestamp() != Long.MIN_VALUE;
    if (firstTimer == Long.MAX_VALUE) {
      noteFirstTimer();
    }
    if (mark.getTimestamp() == Long.MAX_VALUE
        && !atLastWatermark
        && LongStream.of(watermarks).allMatch(it -> it == Long.MAX_VALUE)) {
      atLastWatermark = true;
      withState(StateWatch::beforeLastWatermark);
    }
    if (tap instanceof OriginTap origin && origin.hasSuppliedWatermarks()) {
      origin.force(mark.getTimestamp());
    }
  }

  void afterWatermark() throws Exception {
    if (atLastWatermark) {
      withState(StateWatch::afterLastWatermark);
    }
  }

  void beforeStatus(WatermarkStatus status) throws Exception {
    if (tap instanceof OriginTap origin && origin.hasSuppliedWatermarks()) {
      origin.force(status);
    }
  }

  void flush() {
    try {
      if (asyncState) {
        Operators.drainStateAccess(operator());
      }
      tap.flush();
    } catch (Exception e) {
      ExceptionUtils.rethrow(e);
    }
    if (node.role() == Node.Role.COLLECTOR) {
      task.job().collectedOutput(node).announce();
    }
  }

  void tick() {
    requests.tick();
    tap.tick();
  }

  void close(boolean crashed) {
    noteFirstTimer();

    examination.guard(
        List.of(Check.STALLED_WATERMARK), () -> requests.close(crashed, atLastWatermark));
    examination.guard(List.of(), examination::closed);
    withState(watch -> watch.close(crashed));
    if (!crashed && node.isOrigin()) {
      task.job().silences().look(this, false);
    }
  }

  OutputTap tap() {
    return tap;
  }

  public StreamConfig config() {
    return config;
  }

  public ClassLoader loader() {
    return task.task().getUserCodeClassLoader();
  }

  public int inputs() {
    return watermarks.length;
  }

  boolean isKeyed() {
    return keyed;
  }

  /** Whether it has had any watermark but the one at the end of its input. */
  public boolean sawTimeAdvance() {
    return sawTimeAdvance;
  }

  /** The earliest event-time timer that it was seen to hold, or MAX_VALUE. */
  public long firstTimer() {
    return firstTimer;
  }

  @Nullable StateSampler sampler() {
    return state == null ? null : state.sampler();
  }

  Lateness.@Nullable Terms lateTerms() {
    return lateTerms;
  }

  public Advice advice() {
    return advice;
  }

  RequestWatch requests() {
    return requests;
  }

  private void withState(Consumer<StateWatch> action) {
    StateWatch watch = state;
    if (watch != null) {
      examination.guard(watch.serves(), () -> action.accept(watch));
    }
  }

  private void noteFirstTimer() {
    examination.guard(
        List.of(Check.STALLED_WATERMARK),
        () -> {
          for (States.Timers service : timers) {
            InternalTimer<Object, Object> first = service.queue(TimeDomain.EVENT_TIME).peek();
            firstTimer = first == null ? firstTimer : Math.min(firstTimer, first.getTimestamp());
          }
        });
  }
}
