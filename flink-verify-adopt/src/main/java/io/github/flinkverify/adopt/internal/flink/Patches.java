package io.github.flinkverify.adopt.internal.flink;

import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.HashSet;
import java.util.Set;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassVisitor;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassWriter;
import org.apache.flink.shaded.asm9.org.objectweb.asm.MethodVisitor;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Defines three of Flink's classes with calls to {@link Hooks} added, before anything loads them.
 *
 * <p>Flink's own way in, the context factory, does not serve. Tests overwrite it at any time, make
 * environments without it, and submit jobs with no environment at all; and while it is set, Flink 2
 * refuses {@code createLocalEnvironment}. The ASM used here is the one that Flink brings.
 */
public final class Patches {

  static final String SUBMIT = "submit";
  static final String CLOSE = "closeAsync";

  private static final String ENVIRONMENT =
      "org.apache.flink.streaming.api.environment.StreamExecutionEnvironment";
  private static final String CLUSTER = "org.apache.flink.runtime.minicluster.MiniCluster";
  private static final String REST_CLIENT =
      "org.apache.flink.client.program.rest.RestClusterClient";
  private static final String OPTIONS = "Lorg/apache/flink/configuration/Configuration;";
  private static final String EXECUTOR = "Lorg/apache/flink/core/execution/PipelineExecutor;";
  private static final String JOB_ID = "Lorg/apache/flink/api/common/JobID;";

  private Patches() {}

  /** Changes the classes. It can be done once in a JVM. */
  public static void install() {
    define(ENVIRONMENT, ENVIRONMENT + "Factory", Set.of("options", "executor"));
    define(CLUSTER, CLUSTER + "Configuration", Set.of("called"));
    define(REST_CLIENT, REST_CLIENT + "Configuration", Set.of("called"));
  }

  static boolean isPatched(String className) {
    return className.equals(CLUSTER) || className.equals(REST_CLIENT);
  }

  // Only a lookup in another class of its package may define a class.
  private static void define(String name, String neighbour, Set<String> hooks) {
    ClassLoader loader = Patches.class.getClassLoader();
    try (InputStream file = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      ClassReader reader = new ClassReader(file);
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      Patcher patcher = new Patcher(writer, isPatched(name));
      reader.accept(patcher, 0);
      if (!patcher.placed.equals(hooks)) {
        throw new SetupException(
            "This build of Flink is not supported: " + name + " lacks a method to watch.");
      }
      MethodHandles.privateLookupIn(Class.forName(neighbour, false, loader), MethodHandles.lookup())
          .defineClass(writer.toByteArray());
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new SetupException(name + " cannot be watched: " + e, e);
    }
  }

  /** Adds only straight-line code, so that the methods' stack map frames stay right. */
  private static final class Patcher extends ClassVisitor {
    private final boolean servesJobs;
    private final Set<String> placed = new HashSet<>();

    Patcher(ClassVisitor next, boolean servesJobs) {
      super(Opcodes.ASM9, next);
      this.servesJobs = servesJobs;
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String name,
        String type,
        @Nullable String signature,
        String @Nullable [] thrown) {
      return new MethodVisitor(api, super.visitMethod(access, name, type, signature, thrown)) {
        @Override
        public void visitCode() {
          super.visitCode();
          if (name.equals("getExecutionEnvironment") && type.startsWith("(" + OPTIONS)) {
            visitVarInsn(Opcodes.ALOAD, 0);
            hook("options", "(" + OPTIONS + ")" + OPTIONS);
            visitVarInsn(Opcodes.ASTORE, 0);
          } else if (servesJobs && concernsJobs(access, name, type)) {
            visitVarInsn(Opcodes.ALOAD, 0);
            visitLdcInsn(name);
            hook("called", "(Ljava/lang/Object;Ljava/lang/String;)V");
          }
        }

        @Override
        public void visitMethodInsn(
            int opcode, String owner, String callee, String calleeType, boolean isInterface) {
          super.visitMethodInsn(opcode, owner, callee, calleeType, isInterface);
          if (name.equals("executeAsync") && callee.equals("getPipelineExecutor")) {
            hook("executor", "(" + EXECUTOR + ")" + EXECUTOR);
          }
        }

        private void hook(String hook, String hookType) {
          placed.add(hook);
          super.visitMethodInsn(
              Opcodes.INVOKESTATIC, Type.getInternalName(Hooks.class), hook, hookType, false);
        }
      };
    }

    private static boolean concernsJobs(int access, String name, String type) {
      return (access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC)) == Opcodes.ACC_PUBLIC
          && (type.startsWith("(" + JOB_ID)
              || name.startsWith(SUBMIT)
              || name.equals("listJobs")
              || name.equals(CLOSE));
    }
  }
}
