package io.github.flinkverify.datastream.internal.replay.code;

import io.github.flinkverify.datastream.internal.classfile.ClassFiles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.AbstractInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.ClassNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.FieldInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.IntInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.LdcInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.TypeInsnNode;

/** A class's methods, read with the ASM that Flink brings. */
final class Bytecode {
  private static final Set<String> READS =
      Set.of(
          "get",
          "getOrDefault",
          "contains",
          "containsKey",
          "containsValue",
          "containsAll",
          "indexOf",
          "size",
          "isEmpty",
          "stream",
          "forEach",
          "floorEntry",
          "ceilingEntry",
          "floorKey",
          "ceilingKey");
  private static final Set<String> SETS_UP = Set.of("<init>", "open");
  private static final ClassValue<Optional<ClassNode>> CLASSES =
      new ClassValue<>() {
        @Override
        protected Optional<ClassNode> computeValue(Class<?> type) {
          return ClassFiles.parse(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        }
      };

  private Bytecode() {}

  /** It is empty for a class that was made at run time, such as a mock or a proxy. */
  static Optional<List<MethodNode>> methods(Class<?> type) {
    return CLASSES.get(type).map(parsed -> parsed.methods);
  }

  /**
   * Whether a class's static initializer makes an object of another itself, as it does not make a
   * mock.
   */
  static boolean initializerMakes(Class<?> owner, Class<?> made) {
    return initializer(owner)
        .anyMatch(it ->
            it instanceof TypeInsnNode make
                && make.getOpcode() == Opcodes.NEW
                && make.desc.equals(made.getName().replace('.', '/')));
  }

  /** Whether anything but the making and opening of its object can set a field. */
  static boolean isSetAfterOpening(Class<?> owner, String name) {
    boolean isPrivate =
        CLASSES.get(owner).stream()
            .flatMap(parsed -> parsed.fields.stream())
            .anyMatch(
                field -> field.name.equals(name) && (field.access & Opcodes.ACC_PRIVATE) != 0);
    String path = Type.getInternalName(owner);
    return !isPrivate
        || Stream.of(owner.getNestMembers())
            .flatMap(member ->
                methods(member).orElse(List.of()).stream()
                    .filter(method -> member != owner || !SETS_UP.contains(method.name)))
            .flatMap(method -> Stream.of(method.instructions.toArray()))
            .anyMatch(it ->
                it instanceof FieldInsnNode field
                    && field.getOpcode() == Opcodes.PUTFIELD
                    && field.name.equals(name)
                    && field.owner.equals(path));
  }

  /** Whether an instruction stores into a field or an array. */
  static boolean stores(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    return opcode == Opcodes.PUTFIELD || (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE);
  }

  /** Whether the collection or array that an instruction has just loaded is only read. */
  static boolean onlyReads(FieldInsnNode load) {
    for (AbstractInsnNode next = load.getNext(); next != null; next = next.getNext()) {
      if (load.desc.startsWith("[")
          && next.getOpcode() >= Opcodes.IASTORE
          && next.getOpcode() <= Opcodes.SASTORE) {
        return false;
      }
      if (next instanceof MethodInsnNode call && load.desc.equals("L" + call.owner + ";")) {
        return READS.contains(call.name);
      }
    }
    return load.desc.startsWith("[");
  }

  /**
   * The constant that an instruction loads in order to compare with it or count back by it, or 0.
   */
  static long limit(AbstractInsnNode instruction) {
    AbstractInsnNode next = instruction.getNext();
    int use = next == null ? Opcodes.NOP : next.getOpcode();
    boolean limits =
        (use >= Opcodes.IF_ICMPEQ && use <= Opcodes.IF_ICMPLE)
            || use == Opcodes.LCMP
            || use == Opcodes.ISUB
            || use == Opcodes.LSUB
            || use == Opcodes.IREM
            || use == Opcodes.LREM
            || (next instanceof MethodInsnNode call && call.name.matches("min|limit|floorMod"));
    if (!limits) {
      return 0;
    }
    return instruction instanceof IntInsnNode small
        ? small.operand
        : instruction instanceof LdcInsnNode large && large.cst instanceof Number number
            ? number.longValue()
            : 0;
  }

  /**
   * The instructions with which a class's static initializer makes lambdas and method references.
   */
  static Stream<AbstractInsnNode> initializerLambdas(Class<?> owner) {
    return initializer(owner).filter(InvokeDynamicInsnNode.class::isInstance);
  }

  private static Stream<AbstractInsnNode> initializer(Class<?> owner) {
    return methods(owner).orElse(List.of()).stream()
        .filter(method -> method.name.equals("<clinit>"))
        .flatMap(method -> Stream.of(method.instructions.toArray()));
  }
}
