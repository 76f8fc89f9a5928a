package io.github.flinkverify.adopt.internal.harness;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.github.flinkverify.adopt.internal.flink.HarnessHooks;
import io.github.flinkverify.adopt.internal.flink.Harnesses;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.replay.code.CodeScan;
import io.github.flinkverify.datastream.internal.state.PendingTimers;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.io.NotSerializableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * One harness's operator as it was before it opened, and what the test gave it. The log ends before
 * the first call that throws, since a test may expect that.
 */
public final class HarnessLog {
  private static final int MOST_STEPS = 500;
  private static final long YEAR = Duration.ofDays(366).toMillis();

  private final List<Step> steps = new ArrayList<>();
  private final List<Step> pending = new ArrayList<>();
  private final Map<TypeInformation<Object>, TypeSerializer<Object>> serializers = new HashMap<>();
  private final Set<TypeInformation<Object>> outputTypes = new HashSet<>();
  private final Map<Integer, Long> newest = new HashMap<>();
  private final Map<Integer, KeySelector<Object, Object>> keys = new HashMap<>();
  private Map<String, String> parameters = Map.of();
  private String name = "operator";
  private byte @Nullable [] factory;
  private @Nullable String obstacle;
  private int inputs;
  private long clock;
  private long outputs;
  private long pendingOutputs;
  private boolean ended;
  private boolean timersFarAhead;

  /** Something that the test did. */
  sealed interface Step {}

  /** A record, with MIN_VALUE for no timestamp. */
  record Sent(int input, Object value, TypeInformation<Object> type, long timestamp)
      implements Step {}

  record Marked(int input, long watermark) implements Step {}

  record Waited(long until) implements Step {}

  /** Notes a call. Whatever goes wrong here only keeps the operator from being checked. */
  synchronized void note(Object harness, HarnessHooks.Call call, @Nullable Object argument) {
    try {
      if (ended) {
        return;
      }
      switch (call) {
        case SET_UP -> setUp(harness);
        case RESTORE -> {
          if (argument != null) {
            setUp(harness);
            refuse("it starts from a snapshot of the test's");
          }
        }
        case FIRST_INPUT -> input(harness, argument, 0);
        case SECOND_INPUT -> input(harness, argument, 1);
        case BOTH_INPUTS -> input(harness, argument, 0, 1);
        case TAKEN -> taken(harness);
        case OUTPUT -> output(((StreamRecord<?>) requireNonNull(argument)).getValue());
        case END -> end(harness);
      }
    } catch (NotSerializableException e) {
      refuse("it holds a " + e.getMessage() + ", which cannot be serialized");
    } catch (Exception | LinkageError | StackOverflowError e) {
      refuse("it or its records cannot be copied: " + Words.rootCause(e));
    }
  }

  /** What findings call the operator: the class of the user's function. */
  public String name() {
    return name;
  }

  /**
   * Whether its event-time timers lie so far from its records' timestamps that no watermark would
   * reach them.
   */
  public boolean hasTimersFarAhead() {
    return timersFarAhead;
  }

  /** Whether the operator has two inputs, and got records on only one. */
  public boolean hasUnusedInput() {
    return inputs == 2 && (sent(0).findAny().isEmpty() || sent(1).findAny().isEmpty());
  }

  /** Why no copy of the operator can be run, if none can. */
  public Optional<String> obstacle() {
    if (obstacle != null) {
      return Optional.of(obstacle);
    }
    if (steps.stream().noneMatch(Sent.class::isInstance)) {
      return Optional.of(
          "it took no record through a one-input, two-input or broadcast harness with synchronous state");
    }
    try {
      CodeScan scan = new CodeScan(loader());
      scan.add(factory());
      for (KeySelector<Object, Object> key : keys.values()) {
        scan.add(key);
      }
      return Optional.ofNullable(scan.behaviour().outside())
          .map(how -> how + ", and a copy must leave no trace");
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      return Optional.of("it cannot be copied: " + Words.rootCause(e));
    }
  }

  /** A new copy of what makes the operator. */
  StreamOperatorFactory<Object> factory() throws IOException, ClassNotFoundException {
    return InstantiationUtil.deserializeObject(requireNonNull(factory), loader());
  }

  int inputs() {
    return inputs;
  }

  List<Step> steps() {
    return steps;
  }

  Stream<Sent> sent(int input) {
    return steps.stream()
        .filter(Sent.class::isInstance)
        .map(Sent.class::cast)
        .filter(it -> it.input() == input);
  }

  @Nullable KeySelector<Object, Object> key(int input) {
    return keys.get(input);
  }

  Map<String, String> parameters() {
    return parameters;
  }

  /** How many records the operator emitted to its main output in those steps. */
  long outputs() {
    return outputs;
  }

  TypeInformation<Object> outputType() {
    return common(outputTypes);
  }

  TypeInformation<Object> inputType(int input) {
    return common(sent(input).map(Sent::type).collect(toSet()));
  }

  /**
   * A harness knows no types, so they are taken from the values, as it does itself for its output.
   */
  static TypeInformation<Object> typeOf(@Nullable Object value) {
    try {
      return TypeExtractor.getForObject(value);
    } catch (RuntimeException e) {
      // Such as a tuple with a null in it.
      return common(Set.of());
    }
  }

  private static TypeInformation<Object> common(Set<TypeInformation<Object>> types) {
    return types.size() == 1 ? types.iterator().next() : new GenericTypeInfo<>(Object.class);
  }

  private void setUp(Object harness) throws IOException {
    if (factory == null) {
      StreamOperatorFactory<Object> own = Harnesses.FACTORY.get(harness);
      Object operator = Graphs.operatorOrFactory(own);
      Object code = Operators.userCode(operator);
      Class<?> type = (code == null || code.getClass().isSynthetic() ? operator : code).getClass();
      name =
          type.isAnonymousClass() ? type.getName().replaceFirst(".*\\.", "") : type.getSimpleName();
      factory = InstantiationUtil.serializeObject(own);
    }
  }

  @SuppressWarnings("unchecked")
  private void input(Object harness, @Nullable Object element, int... targets) {
    if (!pending.isEmpty() || steps.size() >= MOST_STEPS) {
      end(harness);
      return;
    }
    if (newest.isEmpty()) {
      // A test may set these after the harness is set up.
      parameters = Harnesses.EXECUTION_CONFIG.get(harness).getGlobalJobParameters().toMap();
      inputs = Harnesses.OPERATOR.get(harness) instanceof TwoInputStreamOperator ? 2 : 1;
      for (int input = 0; input < inputs; input++) {
        KeySelector<?, ?> key = Harnesses.CONFIG.get(harness).getStatePartitioner(input, loader());
        if (key != null) {
          keys.put(input, (KeySelector<Object, Object>) key);
        }
      }
    }
    readClock(harness);
    for (int input : targets) {
      if (element instanceof StreamRecord<?> record) {
        TypeInformation<Object> type = typeOf(record.getValue());
        TypeSerializer<Object> serializer =
            serializers.computeIfAbsent(type, any -> Serializers.of(type, new ExecutionConfig()));
        pending.add(
            new Sent(input, serializer.copy(record.getValue()), type, record.getTimestamp()));
        newest.merge(input, record.getTimestamp(), Math::max);
      } else {
        pending.add(
            new Marked(
                input,
                element instanceof Watermark mark
                    ? mark.getTimestamp()
                    : (Long) requireNonNull(element)));
      }
    }
  }

  private void taken(Object harness) throws Exception {
    steps.addAll(pending);
    pending.clear();
    outputs += pendingOutputs;
    pendingOutputs = 0;
    long timer = PendingTimers.last(Harnesses.OPERATOR.get(harness), TimeDomain.EVENT_TIME);
    timersFarAhead |=
        timer != Long.MIN_VALUE && newest.values().stream().anyMatch(time -> time < timer - YEAR);
  }

  private void output(@Nullable Object value) {
    outputTypes.add(typeOf(value));
    if (pending.isEmpty()) {
      outputs++;
    } else {
      pendingOutputs++;
    }
  }

  private void end(Object harness) {
    if (pending.isEmpty()) {
      readClock(harness);
    }
    ended = true;
  }

  // A test can move the clocks through objects that the harness hands out.
  private void readClock(Object harness) {
    long now = Harnesses.now(harness);
    if (now > clock) {
      clock = now;
      steps.add(new Waited(now));
    }
  }

  private void refuse(String reason) {
    obstacle = reason;
    ended = true;
  }

  private static ClassLoader loader() {
    return Thread.currentThread().getContextClassLoader();
  }
}
