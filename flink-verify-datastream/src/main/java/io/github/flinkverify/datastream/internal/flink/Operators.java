package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkOutputMultiplexer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.co.IntervalJoinOperator;
import org.apache.flink.streaming.api.operators.source.SourceOutputWithWatermarks;
import org.apache.flink.streaming.api.operators.source.TimestampsAndWatermarks;
import org.apache.flink.streaming.api.windowing.assigners.MergingWindowAssigner;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.evictors.CountEvictor;
import org.apache.flink.streaming.api.windowing.triggers.CountTrigger;
import org.apache.flink.streaming.api.windowing.triggers.EventTimeTrigger;
import org.apache.flink.streaming.api.windowing.triggers.PurgingTrigger;
import org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperator;
import org.apache.flink.streaming.runtime.operators.windowing.EvictingWindowOperator;
import org.apache.flink.streaming.runtime.operators.windowing.WindowOperator;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;

/** The private parts of Flink's own operators. A job hands them over at build time and for good. */
public final class Operators {

  private static final FlinkMethod<Object> SET_MAILBOX =
      FlinkClass.moved(
              "streaming.api.operators.YieldingOperatorFactory",
              "2.0",
              "streaming.api.operators.legacy.YieldingOperatorFactory")
          .method("setMailboxExecutor", 1);

  private static final FlinkClass SOURCE = FlinkClass.of(SourceOperator.class);
  private static final FlinkClass ASSIGNER = FlinkClass.of(TimestampsAndWatermarksOperator.class);
  private static final FlinkField<WatermarkStrategy<Object>> STRATEGY =
      SOURCE.or(ASSIGNER).field("watermarkStrategy");
  private static final FlinkField<TimestampsAndWatermarks<?>> EVENT_TIME =
      SOURCE.field("eventTimeLogic");
  private static final FlinkMethod<Object> EMIT_WATERMARK =
      FlinkClass.flink("streaming.api.operators.source.ProgressiveTimestampsAndWatermarks")
          .method(
              FlinkVersion.isAtLeast("1.19") ? "emitImmediateWatermark" : "triggerPeriodicEmit", 1);
  private static final FlinkField<FunctionWithException<Object, SourceReader<Object, ?>, Exception>>
      READER_FACTORY = SOURCE.field("readerFactory");
  private static final FlinkField<SourceReader<Object, ?>> READER = SOURCE.field("sourceReader");
  private static final FlinkField<Object> MAIN_OUTPUT = SOURCE.field("currentMainOutput");
  private static final FlinkField<Object> SPLIT_OUTPUTS =
      FlinkClass.flink(
              "streaming.api.operators.source.ProgressiveTimestampsAndWatermarks$StreamingReaderOutput")
          .field("splitLocalOutputs");
  private static final FlinkClass SPLITS =
      FlinkClass.flink(
          "streaming.api.operators.source.ProgressiveTimestampsAndWatermarks$SplitLocalOutputs");
  private static final FlinkField<Map<String, Object>> OUTPUT_BY_SPLIT =
      SPLITS.field("localOutputs");
  private static final FlinkField<Object> MULTIPLEXER = SPLITS.field("watermarkMultiplexer");
  private static final FlinkField<Map<String, Object>> WATERMARK_BY_SPLIT =
      FlinkClass.of(WatermarkOutputMultiplexer.class).field("watermarkPerOutputId");
  private static final FlinkField<Boolean> IDLE =
      FlinkClass.flink("api.common.eventtime.CombinedWatermarkStatus$PartialWatermark")
          .field("idle");
  private static final FlinkField<WatermarkGenerator<?>> GENERATOR =
      ASSIGNER.or(FlinkClass.of(SourceOutputWithWatermarks.class)).field("watermarkGenerator");
  private static final FlinkField<WatermarkOutput> WATERMARK_OUTPUT = ASSIGNER.field("wmOutput");

  static final FlinkField<Object> USER_FUNCTION =
      FlinkClass.of(AbstractUdfStreamOperator.class)
          .or(
              FlinkClass.flink(
                      "runtime.asyncprocessing.operators.AbstractAsyncStateUdfStreamOperator")
                  .since("2.0"))
          .field("userFunction");
  private static final FlinkField<Object> SINK_WRITER =
      FlinkClass.flink("streaming.runtime.operators.sink.SinkWriterOperator").field("sinkWriter");
  private static final FlinkField<Object> WRAPPED_FUNCTION =
      FlinkClass.moved(
              "api.java.operators.translation.WrappingFunction",
              "2.0",
              "api.common.functions.WrappingFunction")
          .field("wrappedFunction");

  private static final FlinkClass WINDOW =
      FlinkClass.of(WindowOperator.class).or(asyncWindows("AsyncWindowOperator"));
  private static final FlinkField<WindowAssigner<Object, ?>> WINDOW_ASSIGNER =
      WINDOW
          .or(
              FlinkClass.flink("streaming.runtime.operators.windowing.WindowOperatorFactory")
                  .since("2.0"))
          .field("windowAssigner");
  private static final FlinkField<Long> ALLOWED_LATENESS = WINDOW.field("allowedLateness");
  private static final FlinkField<Object> TRIGGER = WINDOW.field("trigger");
  private static final FlinkField<Object> PURGED_TRIGGER =
      FlinkClass.of(PurgingTrigger.class)
          .or(asyncWindows("triggers.AsyncPurgingTrigger"))
          .field("nestedTrigger");
  private static final FlinkClass COUNT_TRIGGER =
      FlinkClass.of(CountTrigger.class).or(asyncWindows("triggers.AsyncCountTrigger"));
  private static final FlinkField<Object> EVICTOR =
      FlinkClass.of(EvictingWindowOperator.class)
          .or(asyncWindows("AsyncEvictingWindowOperator"))
          .field("evictor");
  private static final FlinkClass PATTERN =
      FlinkClass.flink("cep.operator.CepOperator").inLibraryOf("org.apache.flink.cep.CEP");
  private static final FlinkField<Boolean> IN_PROCESSING_TIME = PATTERN.field("isProcessingTime");
  private static final FlinkField<OutputTag<?>> LATE_TAG =
      WINDOW.or(PATTERN).field("lateDataOutputTag");
  private static final FlinkField<Counter> DROPPED =
      WINDOW.or(PATTERN).field("numLateRecordsDropped");
  private static final FlinkClass INTERVAL_JOIN =
      FlinkClass.of(IntervalJoinOperator.class)
          .or(
              FlinkClass.flink("runtime.asyncprocessing.operators.AsyncIntervalJoinOperator")
                  .since("2.0")
                  .before("2.1"))
          .or(
              FlinkClass.flink("runtime.asyncprocessing.operators.co.AsyncIntervalJoinOperator")
                  .since("2.1"));
  private static final FlinkField<OutputTag<?>> LEFT_LATE_TAG =
      INTERVAL_JOIN.field("leftLateDataOutputTag");
  private static final FlinkField<OutputTag<?>> RIGHT_LATE_TAG =
      INTERVAL_JOIN.field("rightLateDataOutputTag");

  private Operators() {}

  /**
   * Hands a factory its mailbox. The interface that asks for one moved to another package in 2.0.
   */
  public static void giveMailbox(StreamOperatorFactory<?> factory, MailboxExecutor mailbox) {
    if (SET_MAILBOX.isIn(factory)) {
      SET_MAILBOX.call(factory, mailbox);
    }
  }

  /**
   * Replaces the watermark strategy of a source or an assigner, before it opens, and returns
   * whether it has one.
   */
  public static boolean changeStrategy(
      Object operator, UnaryOperator<WatermarkStrategy<Object>> change) {
    WatermarkStrategy<Object> strategy = STRATEGY.ifIn(operator);
    if (strategy != null) {
      STRATEGY.set(operator, change.apply(strategy));
    }
    return strategy != null;
  }

  /** Asks an operator's generators for a watermark, which its own timer does only in real time. */
  public static void emitPeriodicWatermark(Object operator) {
    if (SOURCE.isInstance(operator)) {
      Object logic = EVENT_TIME.get(operator);
      if (EMIT_WATERMARK.isIn(logic)) {
        EMIT_WATERMARK.call(logic, System.currentTimeMillis());
      }
    } else if (ASSIGNER.isInstance(operator)) {
      GENERATOR.get(operator).onPeriodicEmit(WATERMARK_OUTPUT.get(operator));
    }
  }

  /** Replaces the reader of a source as it is made. */
  public static void changeNewReader(Object source, UnaryOperator<SourceReader<Object, ?>> change) {
    FunctionWithException<Object, SourceReader<Object, ?>, Exception> own =
        READER_FACTORY.get(source);
    FunctionWithException<Object, SourceReader<Object, ?>, Exception> changed =
        context -> change.apply(own.apply(context));
    READER_FACTORY.set(source, changed);
  }

  /** Replaces the reader of a source that has opened. */
  public static void changeReader(Object source, UnaryOperator<SourceReader<Object, ?>> change) {
    READER.set(source, change.apply(READER.get(source)));
  }

  /** The generator of each split that a source is reading. A generator is not told its split. */
  public static Map<String, Object> splitGenerators(Object source) {
    Map<String, Object> outputs =
        OUTPUT_BY_SPLIT.ifIn(SPLIT_OUTPUTS.ifIn(MAIN_OUTPUT.ifIn(source)));
    Map<String, Object> generators = new TreeMap<>();
    if (outputs != null) {
      outputs.forEach((split, output) -> generators.put(split, GENERATOR.get(output)));
    }
    return generators;
  }

  /** Whether a split that a source is reading has been marked idle, which its reader can do too. */
  public static boolean isIdle(Object source, String split) {
    Object watermark =
        WATERMARK_BY_SPLIT
            .get(MULTIPLEXER.get(SPLIT_OUTPUTS.get(MAIN_OUTPUT.get(source))))
            .get(split);
    return watermark != null && IDLE.get(watermark);
  }

  /** The user's function or sink writer in an operator, if it has one. */
  public static @Nullable Object userCode(Object operator) {
    Object code = userCodeField(operator).ifIn(operator);
    return WRAPPED_FUNCTION.isIn(code) ? WRAPPED_FUNCTION.get(code) : code;
  }

  /** The same or, if it has none, the operator itself. */
  public static Object code(Object operator) {
    return requireNonNullElse(userCode(operator), operator);
  }

  /** Keeps the user's code from being closed, as when its process dies. */
  public static void abandonUserCode(Object operator) {
    userCodeField(operator).set(operator, null);
  }

  /** How many requests and watermarks an async I/O operator is holding. */
  public static int pendingRequests(Object operator) {
    return AsyncRequests.pending(operator);
  }

  /** Completes the state accesses that an operator with asynchronous state has batched up. */
  public static void drainStateAccess(Object operator) {
    AsyncStates.drain(operator);
  }

  /** Whether the operator batches its state accesses. */
  public static boolean hasAsyncState(Object operator) {
    return AsyncStates.CONTROLLER.ifIn(operator) != null;
  }

  /**
   * Sends an operator's late records to a tag, where the job set none. The metric that counts them
   * does not show the records, and an interval join has none.
   *
   * @return the ids of the tags that the job did set
   */
  public static Set<String> divertLateRecords(Object operator, OutputTag<?> tag) {
    Set<String> own = new HashSet<>();
    for (FlinkField<OutputTag<?>> field :
        isIntervalJoin(operator) ? List.of(LEFT_LATE_TAG, RIGHT_LATE_TAG) : List.of(LATE_TAG)) {
      OutputTag<?> set = field.getNullable(operator);
      if (set == null) {
        field.set(operator, tag);
      } else {
        own.add(set.getId());
      }
    }
    return own;
  }

  /** Counts a diverted record in the metric that users may read, which diverting stops. */
  public static void countAsDropped(Object operator) {
    Counter dropped = DROPPED.ifIn(operator);
    if (dropped != null) {
      dropped.inc();
    }
  }

  /** A window operator's assigner and what goes with it, or null for any other operator. */
  public static @Nullable Windowing windowing(Object operator) {
    if (!WINDOW.isInstance(operator)) {
      return null;
    }
    boolean counted =
        COUNT_TRIGGER.isInstance(PURGED_TRIGGER.ifIn(TRIGGER.get(operator)))
            || EVICTOR.ifIn(operator) instanceof CountEvictor;
    WindowAssigner<Object, ?> assigner = WINDOW_ASSIGNER.get(operator);
    boolean atItsEnd =
        TRIGGER.get(operator).getClass() == EventTimeTrigger.class
            && !(assigner instanceof MergingWindowAssigner);
    return new Windowing(assigner, ALLOWED_LATENESS.get(operator), counted, atItsEnd);
  }

  /** Whether a factory makes a window, a join or a pattern that works in event time. */
  public static boolean waitsForWatermarks(StreamOperatorFactory<?> factory) {
    Object operator = Graphs.operatorOrFactory(factory);
    return WINDOW_ASSIGNER.isIn(operator)
        ? WINDOW_ASSIGNER.get(operator).isEventTime()
        : isIntervalJoin(operator) || isEventTimePattern(operator);
  }

  /** Whether it is an interval join of two streams, on either kind of state. */
  public static boolean isIntervalJoin(Object operator) {
    return INTERVAL_JOIN.isInstance(operator);
  }

  /** Whether it matches a pattern, in either kind of time. */
  public static boolean isPattern(Object operator) {
    return PATTERN.isInstance(operator);
  }

  /** Whether a pattern is matched in event time. */
  public static boolean isEventTimePattern(Object operator) {
    return isPattern(operator) && !IN_PROCESSING_TIME.get(operator);
  }

  /**
   * How an operator makes windows.
   *
   * @param counted whether a count limits what each window holds
   */
  public record Windowing(
      WindowAssigner<Object, ?> assigner,
      long allowedLateness,
      boolean counted,
      boolean firesOnlyAtItsEnd) {}

  private static FlinkField<Object> userCodeField(Object operator) {
    return SINK_WRITER.isIn(operator) ? SINK_WRITER : USER_FUNCTION;
  }

  private static FlinkClass asyncWindows(String name) {
    return FlinkClass.flink("runtime.asyncprocessing.operators.windowing." + name).since("2.0");
  }
}
