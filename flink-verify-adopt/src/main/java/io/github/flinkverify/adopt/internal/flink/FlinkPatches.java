package io.github.flinkverify.adopt.internal.flink;

import io.github.flinkverify.adopt.internal.bytecode.MethodPatch;
import io.github.flinkverify.spi.SetupException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;

/**
 * Defines some of Flink's classes with calls to {@link FlinkHooks} added.
 *
 * <p>Flink's own way in, the context factory, does not serve. Tests overwrite it at any time, make
 * environments without it, and submit jobs with no environment at all; and while it is set, Flink 2
 * refuses {@code createLocalEnvironment}.
 */
public final class FlinkPatches {
  private static final String ENVIRONMENT =
      "org.apache.flink.streaming.api.environment.StreamExecutionEnvironment";
  private static final String CLUSTER = "org.apache.flink.runtime.minicluster.MiniCluster";
  private static final String REST_CLIENT =
      "org.apache.flink.client.program.rest.RestClusterClient";
  private static final String V2 = "org.apache.flink.datastream.impl.ExecutionEnvironment";
  private static final String DATA_SET = "org.apache.flink.api.java.ExecutionEnvironment";
  private static final String RULE = "org.apache.flink.runtime.testutils.MiniClusterResource";
  private static final String TEST_UTILS = "org.apache.flink.test.util.";
  private static final String OPTIONS = "Lorg/apache/flink/configuration/Configuration;";
  private static final String EXECUTOR = "Lorg/apache/flink/core/execution/PipelineExecutor;";
  private static final String JOB_ID = "Lorg/apache/flink/api/common/JobID;";

  private FlinkPatches() {}

  /** Changes the classes. It can be done once in a JVM. */
  public static void install() {
    define(
        ENVIRONMENT,
        ENVIRONMENT + "Factory",
        EnvironmentPatch::new,
        "options",
        "executor",
        "settingParallelism",
        "gettingParallelism");
    if (MethodPatch.exists(V2 + "Impl")) {
      define(V2 + "Impl", V2 + "Factory", () -> new OtherApiPatch("DataStream V2"), "unsupported");
    }
    if (MethodPatch.exists(DATA_SET)) {
      define(DATA_SET, DATA_SET + "Factory", () -> new OtherApiPatch("DataSet"), "unsupported");
    }
    define(
        CLUSTER,
        CLUSTER + "Configuration",
        ClusterPatch::new,
        "submitting",
        "asking",
        "listing",
        "closing");
    define(
        REST_CLIENT,
        REST_CLIENT + "Configuration",
        ClusterPatch::new,
        "submitting",
        "asking",
        "listing");
    // Flink's test utilities cannot be loaded without JUnit 4.
    if (MethodPatch.exists("org.junit.rules.ExternalResource") && MethodPatch.exists(RULE)) {
      define(RULE, RULE + "Configuration", TestUtilityPatch::new, "start", "cleaningUp");
      Stream.of(TEST_UTILS + "AbstractTestBase", TEST_UTILS + "AbstractTestBaseJUnit4")
          .filter(MethodPatch::exists)
          .forEach(base ->
              define(base, TEST_UTILS + "TestBaseUtils", TestUtilityPatch::new, "cleaningUp"));
      HarnessPatches.install();
    }
  }

  static void define(String name, String neighbour, Supplier<MethodPatch> patch, String... hooks) {
    if (!MethodPatch.define(name, neighbour, patch).containsAll(List.of(hooks))) {
      throw new SetupException(
          "This build of Flink is not supported: " + name + " lacks a method to watch.");
    }
  }

  private static final class EnvironmentPatch extends MethodPatch {
    @Override
    public void visitCode() {
      super.visitCode();
      if (name.equals("getExecutionEnvironment") && type.startsWith("(" + OPTIONS)) {
        visitVarInsn(Opcodes.ALOAD, 0);
        hook(FlinkHooks.class, "options", "(" + OPTIONS + ")" + OPTIONS);
        visitVarInsn(Opcodes.ASTORE, 0);
      } else if (name.equals("setParallelism")) {
        visitVarInsn(Opcodes.ALOAD, 0);
        visitVarInsn(Opcodes.ILOAD, 1);
        hook(FlinkHooks.class, "settingParallelism", "(Ljava/lang/Object;I)I");
        visitVarInsn(Opcodes.ISTORE, 1);
      } else if (name.equals("getParallelism")) {
        visitVarInsn(Opcodes.ALOAD, 0);
        hook(FlinkHooks.class, "gettingParallelism", "(Ljava/lang/Object;)V");
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String callee, String calleeType, boolean isInterface) {
      super.visitMethodInsn(opcode, owner, callee, calleeType, isInterface);
      if (name.equals("executeAsync") && callee.equals("getPipelineExecutor")) {
        visitVarInsn(Opcodes.ALOAD, 0);
        hook(FlinkHooks.class, "executor", "(" + EXECUTOR + "Ljava/lang/Object;)" + EXECUTOR);
      }
    }
  }

  private static final class OtherApiPatch extends MethodPatch {
    private final String apiName;

    OtherApiPatch(String apiName) {
      this.apiName = apiName;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String callee, String calleeType, boolean isInterface) {
      super.visitMethodInsn(opcode, owner, callee, calleeType, isInterface);
      if (callee.equals("getExecutor") && calleeType.endsWith(EXECUTOR)) {
        visitLdcInsn(apiName);
        hook(FlinkHooks.class, "unsupported", "(" + EXECUTOR + "Ljava/lang/String;)" + EXECUTOR);
      }
    }
  }

  private static final class ClusterPatch extends MethodPatch {
    @Override
    public void visitCode() {
      super.visitCode();
      if ((access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC)) != Opcodes.ACC_PUBLIC) {
        return;
      }
      if (name.startsWith("submit")) {
        hook(FlinkHooks.class, "submitting", "()V");
      } else if (type.startsWith("(" + JOB_ID)) {
        visitVarInsn(Opcodes.ALOAD, 0);
        visitVarInsn(Opcodes.ALOAD, 1);
        visitLdcInsn(name);
        hook(FlinkHooks.class, "asking", "(Ljava/lang/Object;" + JOB_ID + "Ljava/lang/String;)V");
      } else if (name.equals("listJobs") || name.equals("closeAsync")) {
        visitVarInsn(Opcodes.ALOAD, 0);
        hook(
            FlinkHooks.class,
            name.equals("listJobs") ? "listing" : "closing",
            "(Ljava/lang/Object;)V");
      }
    }
  }

  private static final class TestUtilityPatch extends MethodPatch {
    @Override
    public void visitMethodInsn(
        int opcode, String owner, String callee, String calleeType, boolean isInterface) {
      if (callee.equals("start") && owner.equals(CLUSTER.replace('.', '/'))) {
        hook(FlinkHooks.class, "start", "(L" + owner + ";)V");
      } else {
        super.visitMethodInsn(opcode, owner, callee, calleeType, isInterface);
      }
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (name.equals("cancelAllJobs") || name.equals("cleanupRunningJobs")) {
        hook(FlinkHooks.class, "cleaningUp", "()V");
      }
    }
  }
}
