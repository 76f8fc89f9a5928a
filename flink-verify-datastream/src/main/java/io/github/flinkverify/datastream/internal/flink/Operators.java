package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperator;
import org.apache.flink.streaming.api.operators.async.queue.StreamElementQueue;
import org.apache.flink.streaming.api.operators.co.IntervalJoinOperator;
import org.apache.flink.streaming.api.operators.source.TimestampsAndWatermarks;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.evictors.CountEvictor;
import org.apache.flink.streaming.api.windowing.triggers.CountTrigger;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;

/** The private parts of Flink's own operators. A job hands them over at build time and for good. */
public final class Operators {

  private Operators() {}

  /**
   * Hands a factory its mailbox. The interface that asks for one moved to another package in 2.0.
   */
  public static void giveMailbox(StreamOperatorFactory<?> factory, MailboxExecutor mailbox) {
    if (Reflect.isA(factory.getClass(), "YieldingOperatorFactory")) {
      Reflect.call(factory, "setMailboxExecutor", mailbox);
    }
  }

  /**
   * Replaces the watermark strategy of a source or an assigner, before it opens, and returns
   * whether it has one.
   */
  public static boolean changeStrategy(
      Object operator, UnaryOperator<WatermarkStrategy<Object>> change) {
    WatermarkStrategy<Object> strategy = Reflect.find(operator, "watermarkStrategy");
    if (strategy != null) {
      Reflect.set(operator, "watermarkStrategy", change.apply(strategy));
    }
    return strategy != null;
  }

  /** Asks an operator's generators for a watermark, which its own timer does only in real time. */
  public static void emitPeriodicWatermark(Object operator) {
    Object logic = Reflect.find(operator, "eventTimeLogic");
    WatermarkGenerator<?> generator =
        Reflect.find(operator, "watermarkGenerator") instanceof WatermarkGenerator<?> own
            ? own
            : null;
    if (logic instanceof TimestampsAndWatermarks<?> source) {
      source.emitImmediateWatermark(System.currentTimeMillis());
    } else if (generator != null) {
      generator.onPeriodicEmit(Reflect.get(operator, "wmOutput"));
    }
  }

  /** Replaces the reader of a source as it is made. */
  public static void changeNewReader(Object source, UnaryOperator<SourceReader<Object, ?>> change) {
    FunctionWithException<Object, SourceReader<Object, ?>, Exception> own =
        Reflect.get(source, "readerFactory");
    FunctionWithException<Object, SourceReader<Object, ?>, Exception> changed =
        context -> change.apply(own.apply(context));
    Reflect.set(source, "readerFactory", changed);
  }

  /** Replaces the reader of a source that has opened. */
  public static void changeReader(Object source, UnaryOperator<SourceReader<Object, ?>> change) {
    Reflect.set(source, "sourceReader", change.apply(Reflect.get(source, "sourceReader")));
  }

  /** The generator of each split that a source is reading. A generator is not told its split. */
  public static Map<String, Object> splitGenerators(Object source) {
    Map<String, Object> outputs =
        Reflect.find(
            Reflect.find(Reflect.find(source, "currentMainOutput"), "splitLocalOutputs"),
            "localOutputs");
    Map<String, Object> generators = new TreeMap<>();
    if (outputs != null) {
      outputs.forEach(
          (split, output) -> generators.put(split, Reflect.get(output, "watermarkGenerator")));
    }
    return generators;
  }

  /** The user's function or sink writer in an operator, if it has one. */
  public static @Nullable Object userCode(Object operator) {
    Object code = Reflect.find(operator, userCodeField(operator));
    Object wrapped = Reflect.find(code, "wrappedFunction");
    return wrapped != null ? wrapped : code;
  }

  /** Keeps the user's code from being closed, as when its process dies. */
  public static void abandonUserCode(Object operator) {
    Reflect.set(operator, userCodeField(operator), null);
  }

  /** How many requests and watermarks an async I/O operator is holding. */
  public static int pendingRequests(Object operator) {
    return operator instanceof AsyncWaitOperator
        ? Reflect.<StreamElementQueue<?>>get(operator, "queue").size()
        : 0;
  }

  /** An async I/O operator's timeout in milliseconds, or 0. */
  public static long requestTimeout(Object operator) {
    return operator instanceof AsyncWaitOperator ? Reflect.<Long>get(operator, "timeout") : 0;
  }

  /** Completes the state accesses that an operator with asynchronous state has batched up. */
  public static void drainStateAccess(Object operator) {
    Object controller = Reflect.find(operator, "asyncExecutionController");
    if (controller != null) {
      Reflect.call(controller, "drainInflightRecords", 0);
    }
  }

  /** Whether the operator batches its state accesses. */
  public static boolean hasAsyncState(Object operator) {
    return Reflect.find(operator, "asyncExecutionController") != null;
  }

  /**
   * Sends an operator's late records to a tag, where the job set none. The metric that counts them
   * does not show the records, and an interval join has none.
   *
   * @return the ids of the tags that the job did set
   */
  public static Set<String> divertLateRecords(Object operator, OutputTag<?> tag) {
    Set<String> own = new HashSet<>();
    List<String> fields =
        operator instanceof IntervalJoinOperator
            ? List.of("leftLateDataOutputTag", "rightLateDataOutputTag")
            : List.of("lateDataOutputTag");
    for (String field : fields) {
      OutputTag<?> set = Reflect.find(operator, field);
      if (set == null) {
        Reflect.set(operator, field, tag);
      } else {
        own.add(set.getId());
      }
    }
    return own;
  }

  /** Counts a diverted record in the metric that users may read, which diverting stops. */
  public static void countAsDropped(Object operator) {
    Counter dropped = Reflect.find(operator, "numLateRecordsDropped");
    if (dropped != null) {
      dropped.inc();
    }
  }

  /** A window operator's assigner and what goes with it, or null for any other operator. */
  public static @Nullable Windowing windowing(Object operator) {
    WindowAssigner<Object, ?> assigner =
        Reflect.find(operator, "windowAssigner") instanceof WindowAssigner<?, ?>
            ? Reflect.get(operator, "windowAssigner")
            : null;
    if (assigner == null) {
      return null;
    }
    boolean counted =
        Reflect.find(Reflect.find(operator, "trigger"), "nestedTrigger") instanceof CountTrigger
            || Reflect.find(operator, "evictor") instanceof CountEvictor;
    return new Windowing(assigner, Reflect.<Long>get(operator, "allowedLateness"), counted);
  }

  /** Whether a pattern is matched in event time. */
  public static boolean isEventTimePattern(Object operator) {
    return Reflect.isA(operator.getClass(), "CepOperator")
        && !Reflect.<Boolean>get(operator, "isProcessingTime");
  }

  /**
   * How an operator makes windows.
   *
   * @param counted whether a count limits what each window holds
   */
  public record Windowing(
      WindowAssigner<Object, ?> assigner, long allowedLateness, boolean counted) {}

  private static String userCodeField(Object operator) {
    return Reflect.find(operator, "sinkWriter") != null ? "sinkWriter" : "userFunction";
  }
}
