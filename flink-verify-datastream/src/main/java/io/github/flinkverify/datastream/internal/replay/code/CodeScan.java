package io.github.flinkverify.datastream.internal.replay.code;

import io.github.flinkverify.datastream.internal.flink.UserFields;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Handle;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.AbstractInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.FieldInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;
import org.jspecify.annotations.Nullable;

/**
 * Follows every method that an operator's objects can reach. Whatever it cannot follow counts as
 * reaching outside, so a mistake costs a check and never a call to a service.
 */
public final class CodeScan {
  private static final int MOST_METHODS = 3_000;
  private static final int MOST_LIMIT = 20_000;
  private static final int DEPTH = 4;

  private final ClassLoader loader;
  private final Set<Behaviour.Trait> traits = EnumSet.noneOf(Behaviour.Trait.class);
  private final Set<Class<?>> instantiated = new HashSet<>();
  private final Set<MethodNode> reached = new HashSet<>();
  private final Deque<MethodNode> waiting = new ArrayDeque<>();
  private @Nullable String outside;
  private long largestLimit;
  private long constants;

  public CodeScan(ClassLoader loader) {
    this.loader = loader;
  }

  /** Serializes an object as Flink ships it, and takes in the code of all that it holds. */
  public byte[] add(@Nullable Object root) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    serialize(root, bytes, this::holds);
    return bytes.toByteArray();
  }

  /** Serializes an object, and shows each of its parts to a listener. */
  static void serialize(@Nullable Object root, OutputStream bytes, Consumer<Object> parts)
      throws IOException {
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object part) {
            parts.accept(part);
            return part;
          }
        }) {
      out.writeObject(root);
    }
  }

  /** What the objects that were added can do. */
  public Behaviour behaviour() {
    while (outside == null && !waiting.isEmpty()) {
      MethodNode method = waiting.remove();
      traits.add(Behaviour.Trait.USER_CODE);
      if (method.instructions.size() == 0) {
        // Its body is in a class that only a record can tell.
        traits.add(Behaviour.Trait.STORES);
      }
      if (method.tryCatchBlocks.stream().anyMatch(block -> block.type != null)) {
        traits.add(Behaviour.Trait.CATCHES);
      }
      Stream.of(method.instructions.toArray()).forEach(this::follow);
      if (reached.size() > MOST_METHODS) {
        reachesOut("it runs more code than can be followed");
      }
    }
    return new Behaviour(outside, Set.copyOf(traits), largestLimit, constants);
  }

  private void holds(Object part) {
    String type = part.getClass().getName();
    if (part instanceof SerializedLambda lambda) {
      calls(lambda.getImplClass(), lambda.getImplMethodName(), lambda.getImplMethodSignature());
      IntStream.range(0, lambda.getCapturedArgCount())
          .forEach(i -> mayLimit(lambda.getCapturedArg(i)));
    } else if (!Libraries.isKnown(type)) {
      makes(part.getClass());
      UserFields.ofObject(part).forEach(field -> mayLimit(field.value()));
    } else if (!type.startsWith("java.") && Libraries.reachesOut(type)) {
      reachesOut("it uses " + part.getClass().getSimpleName());
    }
  }

  private void follow(AbstractInsnNode instruction) {
    mayLimit(Bytecode.limit(instruction));
    if (Bytecode.stores(instruction)) {
      traits.add(Behaviour.Trait.STORES);
    }
    if (instruction instanceof MethodInsnNode call) {
      calls(call.owner, call.name, call.desc);
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      for (Object argument : dynamic.bsmArgs) {
        if (argument instanceof Handle target && target.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          calls(target.getOwner(), target.getName(), target.getDesc());
        }
      }
    } else if (instruction instanceof FieldInsnNode field
        && (field.getOpcode() == Opcodes.GETSTATIC || field.getOpcode() == Opcodes.PUTSTATIC)) {
      uses(field);
    }
  }

  private void calls(String owner, String name, String descriptor) {
    String type = owner.replace('/', '.');
    if (Libraries.isKnown(type)) {
      if (Libraries.reachesOut(type, name)) {
        reachesOut(
            "it calls " + simple(type) + (name.equals("<init>") ? "'s constructor" : "." + name));
      }
      if (!Libraries.onlyReads(type, name)) {
        traits.add(Behaviour.Trait.STORES);
      }
      if (Libraries.readsClock(type, name, descriptor)) {
        traits.add(Behaviour.Trait.SYSTEM_CLOCK);
      }
      if (Libraries.parsesTimes(type, name)) {
        traits.add(Behaviour.Trait.PARSES_TIMES);
      }
      if (Libraries.readsDefaults(type, name)) {
        traits.add(Behaviour.Trait.ZONE_OR_LOCALE);
      }
      return;
    }
    load(type)
        .ifPresent(loaded -> {
          if (name.equals("<init>")) {
            makes(loaded);
          }
          reach(loaded, method -> method.name.equals(name) && method.desc.equals(descriptor));
        });
  }

  // Flink and the JDK can call any method of an object that they are given.
  private void makes(Class<?> type) {
    if (instantiated.add(type)) {
      reach(
          type,
          method -> (method.access & Opcodes.ACC_STATIC) == 0 && !method.name.equals("<init>"));
    }
  }

  private void reach(Class<?> type, Predicate<MethodNode> wanted) {
    if (Libraries.isKnown(type.getName())) {
      if (Libraries.reachesOut(type.getName())) {
        reachesOut("it uses " + type.getSimpleName());
      }
      if (!Libraries.isPlainBase(type.getName())) {
        traits.add(Behaviour.Trait.STORES);
      }
      return;
    }
    Bytecode.methods(type)
        .ifPresentOrElse(
            methods -> methods.stream().filter(wanted).filter(reached::add).forEach(waiting::add),
            () -> reachesOut("it uses a mock or a proxy"));
    Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .forEach(parent -> reach(parent, wanted));
  }

  private void uses(FieldInsnNode field) {
    String type = field.owner.replace('/', '.');
    if (Libraries.isKnown(type)) {
      return;
    }
    UserFields.Held held =
        field.getOpcode() == Opcodes.PUTSTATIC
            ? null
            : load(type).map(owner -> UserFields.ofClass(owner, field.name)).orElse(null);
    if (held == null || !isConstant(held.value(), held, Bytecode.onlyReads(field), DEPTH)) {
      reachesOut("it uses the static field " + simple(type) + "." + field.name);
    } else {
      mayLimit(held.value());
      constants =
          constants * 31
              + (held.isFinal()
                      && !(held.value() instanceof Collection || held.value() instanceof Map)
                  ? 0
                  : UserValues.digest(held.value()));
    }
  }

  /**
   * Whether the code can leave nothing in a static field's value, or in a part of it, for a test to
   * see.
   */
  private boolean isConstant(
      @Nullable Object value, UserFields.Held field, boolean onlyRead, int depth) {
    if (value == null || Libraries.isUnchanging(value.getClass().getName())) {
      return true;
    }
    Class<?> type = value.getClass();
    if (depth == 0) {
      return false;
    }
    if (type.isArray() || value instanceof Collection || value instanceof Map) {
      Collection<?> elements =
          value instanceof Map<?, ?> map
              ? map.values()
              : value instanceof Collection<?> all
                  ? all
                  : value instanceof Object[] array ? Arrays.asList(array) : List.of();
      boolean fixed =
          onlyRead
              || field.name().startsWith("$")
              || type.getName()
                  .matches(
                      "java\\.util\\.(ImmutableCollections|Collections\\$(Unmodifiable|Singleton)).*");
      return fixed
          && Libraries.isKnown(type.getName())
          && elements.stream().allMatch(it -> isConstant(it, field, false, depth - 1));
    }
    if (type.isSynthetic() && field.isFinal()) {
      Bytecode.initializerLambdas(field.declaredBy()).forEach(this::follow);
    } else if (!Libraries.isKnown(type.getName())
        && (value instanceof Enum
            || type.isRecord()
            || (field.isFinal() && Bytecode.initializerMakes(field.declaredBy(), type)))) {
      makes(type);
    } else {
      return value instanceof Enum;
    }
    return UserFields.ofObject(value).stream()
        .allMatch(part -> part.isFinal() && isConstant(part.value(), field, false, depth - 1));
  }

  private void mayLimit(@Nullable Object value) {
    long number =
        value instanceof Integer || value instanceof Long ? ((Number) value).longValue() : 0;
    if (number <= MOST_LIMIT && (number % 100 == 0 || Long.bitCount(number) == 1)) {
      largestLimit = Math.max(largestLimit, number);
    }
  }

  private Optional<Class<?>> load(String type) {
    try {
      return Optional.of(Class.forName(type, false, loader));
    } catch (ClassNotFoundException | LinkageError e) {
      reachesOut("it uses " + simple(type) + ", which cannot be loaded");
      return Optional.empty();
    }
  }

  private void reachesOut(String how) {
    outside = outside == null ? how : outside;
  }

  private static String simple(String type) {
    return type.substring(type.lastIndexOf('.') + 1).replace('$', '.');
  }
}
