package io.github.flinkverify.adopt.internal.flink;

import io.github.flinkverify.adopt.internal.bytecode.MethodPatch;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Defines Flink's operator harnesses with calls to {@link HarnessHooks} added. */
final class HarnessPatches {
  private static final String PACKAGE = "org.apache.flink.streaming.util.";
  private static final String BASE = PACKAGE + "AbstractStreamOperatorTestHarness";
  private static final String BROADCAST = PACKAGE + "AbstractBroadcastStreamOperatorTestHarness";
  private static final String RECORD =
      "(Lorg/apache/flink/streaming/runtime/streamrecord/StreamRecord;)V";
  private static final String WATERMARK = "(Lorg/apache/flink/streaming/api/watermark/Watermark;)V";
  private static final String STATE = "Lorg/apache/flink/runtime/checkpoint/OperatorSubtaskState;";

  // Their other overloads lead to these.
  private static final Map<String, HarnessHooks.Call> INPUTS =
      Map.of(
          "processElement" + RECORD,
          HarnessHooks.Call.FIRST_INPUT,
          "processElement1" + RECORD,
          HarnessHooks.Call.FIRST_INPUT,
          "processElement2" + RECORD,
          HarnessHooks.Call.SECOND_INPUT,
          "processWatermark" + WATERMARK,
          HarnessHooks.Call.FIRST_INPUT,
          "processWatermark1" + WATERMARK,
          HarnessHooks.Call.FIRST_INPUT,
          "processWatermark2" + WATERMARK,
          HarnessHooks.Call.SECOND_INPUT,
          "processBothWatermarks" + WATERMARK,
          HarnessHooks.Call.BOTH_INPUTS,
          "processBroadcastElement" + RECORD,
          HarnessHooks.Call.SECOND_INPUT,
          "processBroadcastWatermark" + WATERMARK,
          HarnessHooks.Call.SECOND_INPUT);

  private HarnessPatches() {}

  static void install() {
    if (MethodPatch.exists(BASE)) {
      // Defining a class loads its superclass.
      Stream.of(
              BASE + "$MockOutput",
              BASE,
              BROADCAST,
              PACKAGE + "OneInputStreamOperatorTestHarness",
              PACKAGE + "TwoInputStreamOperatorTestHarness")
          .forEach(name ->
              FlinkPatches.define(name, PACKAGE + "TestHarnessUtil", CallPatch::new, "called"));
    }
  }

  private static final class CallPatch extends MethodPatch {
    @Override
    public void visitCode() {
      super.visitCode();
      HarnessHooks.Call input = input();
      if (input != null) {
        tell(input, true);
      } else if (name.equals("collect") && type.equals(RECORD)) {
        tell(HarnessHooks.Call.OUTPUT, true);
      } else if (name.equals("setup") && !type.equals("()V")) {
        tell(HarnessHooks.Call.SET_UP, false);
      } else if (name.equals("initializeState") && type.equals("(" + STATE + STATE + ")V")) {
        tell(HarnessHooks.Call.RESTORE, true);
      } else if (name.startsWith("endInput") || (name.equals("close") && owner.equals(BASE))) {
        tell(HarnessHooks.Call.END, false);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.RETURN && input() != null) {
        tell(HarnessHooks.Call.TAKEN, false);
      }
      super.visitInsn(opcode);
    }

    // Only a broadcast harness gives a plain number to its operator by itself.
    private HarnessHooks.@Nullable Call input() {
      return INPUTS.get(name + (owner.equals(BROADCAST) && type.equals("(J)V") ? WATERMARK : type));
    }

    private void tell(HarnessHooks.Call call, boolean withArgument) {
      visitVarInsn(Opcodes.ALOAD, 0);
      if (call == HarnessHooks.Call.OUTPUT) {
        visitFieldInsn(
            Opcodes.GETFIELD,
            owner.replace('.', '/'),
            "this$0",
            "L" + BASE.replace('.', '/') + ";");
      }
      if (withArgument && type.equals("(J)V")) {
        visitVarInsn(Opcodes.LLOAD, 1);
        visitMethodInsn(
            Opcodes.INVOKESTATIC, "java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", false);
      } else if (withArgument) {
        visitVarInsn(Opcodes.ALOAD, 1);
      } else {
        visitInsn(Opcodes.ACONST_NULL);
      }
      visitLdcInsn(call.name());
      hook(
          HarnessHooks.class,
          "called",
          "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/String;)V");
    }
  }
}
