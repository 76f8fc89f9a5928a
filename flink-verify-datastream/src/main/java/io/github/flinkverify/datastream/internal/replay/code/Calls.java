package io.github.flinkverify.datastream.internal.replay.code;

import io.github.flinkverify.datastream.internal.flink.FlinkJars;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Handle;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.AbstractInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;

/**
 * The methods that a class's code may call. It takes in the classes of the same jar or folder that
 * this code uses, and those of other libraries to which it hands something of Flink's.
 */
public final class Calls {

  private final Class<?> root;
  private final Set<Class<?>> read = new HashSet<>();
  private final Deque<Class<?>> unread = new ArrayDeque<>();
  private final Map<String, Set<String>> ownersByName = new HashMap<>();

  private Calls(Class<?> root) {
    this.root = root;
  }

  /** Reads a class, without running any of it. */
  public static Calls from(Class<?> type) {
    Calls calls = new Calls(type);
    calls.follow(type);
    while (!calls.unread.isEmpty()) {
      Class<?> next = calls.unread.remove();
      for (MethodNode method : Bytecode.methods(next).orElse(List.of())) {
        method.instructions.forEach(instruction -> calls.note(next, instruction));
      }
    }
    return calls;
  }

  /** Whether a method with one of these names is among them. */
  public boolean include(String... names) {
    return Stream.of(names).anyMatch(ownersByName::containsKey);
  }

  /** Whether a method of the class with this full name is among them. */
  public boolean includeOf(String owner, String name) {
    return ownersByName.getOrDefault(name, Set.of()).contains(owner);
  }

  private void note(Class<?> caller, AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      note(caller, call.owner, call.name, call.desc);
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle target) {
          note(caller, target.getOwner(), target.getName(), target.getDesc());
        }
      }
    }
  }

  private void note(Class<?> caller, String path, String name, String descriptor) {
    String owner = path.replace('/', '.');
    ownersByName.computeIfAbsent(name, any -> new HashSet<>()).add(owner);
    try {
      Class<?> callee = Class.forName(owner, false, caller.getClassLoader());
      if (descriptor.contains("org/apache/flink/")
          || Objects.equals(
              callee.getProtectionDomain().getCodeSource(),
              caller.getProtectionDomain().getCodeSource())) {
        follow(callee);
      }
    } catch (ClassNotFoundException | LinkageError e) {
      // What cannot be loaded will not run either.
    }
  }

  // Of Flink's own code, only the rest of a connector belongs to one of its classes.
  private void follow(Class<?> type) {
    for (Class<?> level = type;
        level != null && level.getClassLoader() != null;
        level = level.getSuperclass()) {
      boolean belongs =
          !FlinkJars.contain(level)
              || (FlinkJars.contain(root)
                  && level.getPackageName().startsWith(root.getPackageName()));
      if (belongs && read.add(level)) {
        unread.add(level);
      }
    }
  }
}
