package io.github.flinkverify.datastream.internal.replay.code;

import io.github.flinkverify.datastream.internal.flink.UserFields;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.SerializedLambda;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.State;
import org.apache.flink.metrics.Metric;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.AbstractInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.FieldInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.jspecify.annotations.Nullable;

/** How far the user's objects could tell one restart from another. */
public enum RestartSensitivity {
  NONE,
  /** A field holds something that a restart loses, so it may matter when one comes. */
  TO_THE_MOMENT,
  /** Code runs at a checkpoint or an end, or asks how it was started. */
  TO_THE_KIND;

  private static final Set<String> HOOKS =
      Set.of(
          "close",
          "finish",
          "flush",
          "endInput",
          "initializeState",
          "restoreState",
          "snapshotState",
          "prepareCommit",
          "notifyCheckpointComplete",
          "notifyCheckpointAborted");
  private static final Set<String> QUESTIONS =
      Set.of("getAttemptNumber", "getJobId", "getRestoredCheckpointId");

  /** That of all that is shipped with a factory. */
  public static RestartSensitivity ofAllIn(Object factory) throws IOException {
    Set<RestartSensitivity> found = EnumSet.of(NONE);
    CodeScan.serialize(factory, OutputStream.nullOutputStream(), it -> found.add(of(it)));
    return Collections.max(found);
  }

  /** That of one object. */
  public static RestartSensitivity of(Object part) {
    if (part instanceof SerializedLambda lambda) {
      return IntStream.range(0, lambda.getCapturedArgCount())
              .anyMatch(i -> canChange(lambda.getCapturedArg(i)))
          ? TO_THE_MOMENT
          : NONE;
    }
    Class<?> type = part.getClass();
    if (UserValues.isForeign(type) || type.isArray() || type.isSynthetic()) {
      return NONE;
    }
    if (part instanceof StreamOperator
        || Stream.<Class<?>>iterate(type, it -> it != null, Class::getSuperclass)
            .filter(it -> !UserValues.isForeign(it))
            .anyMatch(it -> Bytecode.methods(it).map(RestartSensitivity::react).orElse(true))) {
      return TO_THE_KIND;
    }
    return UserFields.ofObject(part).stream()
            .filter(field -> !UserValues.isForeign(field.declaredBy()))
            .anyMatch(RestartSensitivity::canRemember)
        ? TO_THE_MOMENT
        : NONE;
  }

  /** The greater of this and another. */
  public RestartSensitivity or(RestartSensitivity other) {
    return compareTo(other) < 0 ? other : this;
  }

  private static boolean canRemember(UserFields.Held field) {
    Class<?> type = field.type();
    if (State.class.isAssignableFrom(type)
        || (Metric.class.isAssignableFrom(type) && UserValues.isForeign(type))) {
      return false;
    }
    // A shipped object has yet to be opened, so only the type says what its field will hold.
    return field.isFinal()
        ? canChange(field.value())
        : !Libraries.isValue(type) || Bytecode.isSetAfterOpening(field.declaredBy(), field.name());
  }

  // An object of the user's is shipped too, and so is looked at by itself.
  private static boolean canChange(@Nullable Object value) {
    return value != null
        && !(value instanceof Enum)
        && (value.getClass().isArray() || Libraries.isKnown(value.getClass().getName()))
        && !Libraries.isUnchanging(value.getClass().getName());
  }

  private static boolean react(List<MethodNode> methods) {
    return methods.stream()
        .anyMatch(method ->
            (HOOKS.contains(method.name) && method.instructions.size() > 1)
                || Stream.of(method.instructions.toArray()).anyMatch(it -> reacts(method, it)));
  }

  // A static field outlives a restart, unless the code that opens an instance starts it afresh.
  private static boolean reacts(MethodNode method, AbstractInsnNode instruction) {
    if (instruction instanceof FieldInsnNode field && !method.name.equals("<clinit>")) {
      return field.getOpcode() == Opcodes.PUTSTATIC
          || (field.getOpcode() == Opcodes.GETSTATIC
              && method.name.equals("open")
              && field.desc.startsWith("Ljava/util/"));
    }
    return instruction instanceof MethodInsnNode call && QUESTIONS.contains(call.name);
  }
}
