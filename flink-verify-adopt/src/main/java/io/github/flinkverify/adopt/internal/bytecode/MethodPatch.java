package io.github.flinkverify.adopt.internal.bytecode;

import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassVisitor;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassWriter;
import org.apache.flink.shaded.asm9.org.objectweb.asm.MethodVisitor;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Adds calls of hooks to one method. It may add only straight-line code, so that the method's stack
 * map frames stay right. The ASM used here is the one that Flink brings.
 */
public abstract class MethodPatch extends MethodVisitor {
  private static final ClassLoader LOADER = MethodPatch.class.getClassLoader();

  protected String owner = "";
  protected int access;
  protected String name = "";
  protected String type = "";
  private Set<String> placed = new HashSet<>();

  protected MethodPatch() {
    super(Opcodes.ASM9);
  }

  /** Whether a class is on the test classpath. */
  public static boolean exists(String className) {
    return LOADER.getResource(file(className)) != null;
  }

  /**
   * Defines a class with each of its methods patched, which must come before anything loads it.
   *
   * @param neighbour another class of its package, since only a lookup there may define it
   * @return the hooks that it now calls
   */
  public static Set<String> define(
      String className, String neighbour, Supplier<MethodPatch> patches) {
    Set<String> hooks = new HashSet<>();
    try (InputStream file = LOADER.getResourceAsStream(file(className))) {
      ClassReader reader = new ClassReader(file);
      ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
      reader.accept(
          new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access,
                String name,
                String type,
                @Nullable String signature,
                String @Nullable [] thrown) {
              MethodPatch patch = patches.get();
              patch.mv = super.visitMethod(access, name, type, signature, thrown);
              patch.owner = className;
              patch.access = access;
              patch.name = name;
              patch.type = type;
              patch.placed = hooks;
              return patch;
            }
          },
          0);
      if (!hooks.isEmpty()) {
        MethodHandles.privateLookupIn(
                Class.forName(neighbour, false, LOADER), MethodHandles.lookup())
            .defineClass(writer.toByteArray());
      }
      return hooks;
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw new SetupException(className + " cannot be watched: " + e, e);
    }
  }

  /** Calls a static method with what is on the stack. */
  protected void hook(Class<?> hooks, String hook, String hookType) {
    placed.add(hook);
    super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(hooks), hook, hookType, false);
  }

  private static String file(String className) {
    return className.replace('.', '/') + ".class";
  }
}
