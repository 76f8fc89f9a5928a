package io.github.flinkverify.datastream.internal.classfile;

import io.github.flinkverify.datastream.internal.flink.UserFunctions;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.spi.observation.OperatorCode;
import java.lang.invoke.SerializedLambda;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.ClassNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.LineNumberNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;

/** Finds the file and line at which an operator's function starts. */
public final class FunctionLines {
  private static final ClassValue<Optional<ClassNode>> CLASSES =
      new ClassValue<>() {
        @Override
        protected Optional<ClassNode> computeValue(Class<?> type) {
          return ClassFiles.parse(type, ClassReader.SKIP_FRAMES);
        }
      };

  private FunctionLines() {}

  /** Each of the user's functions in an operator. All carry the line of the first that has one. */
  public static List<OperatorCode> of(String label, StreamOperatorFactory<?> factory) {
    List<Object> functions = UserFunctions.in(factory);
    String location =
        functions.stream()
            .flatMap(function -> location(function).stream())
            .findFirst()
            .orElse(null);
    return functions.stream()
        .map(function -> new OperatorCode(label, writtenIn(function), location))
        .toList();
  }

  private static String writtenIn(Object function) {
    SerializedLambda lambda = UserFunctions.asLambda(function);
    return lambda == null
        ? function.getClass().getName()
        : lambda.getCapturingClass().replace('/', '.');
  }

  private static Optional<String> location(Object function) {
    SerializedLambda lambda = UserFunctions.asLambda(function);
    try {
      return lambda == null
          ? firstLine(function.getClass(), method -> true)
          : firstLine(
              Class.forName(
                  lambda.getImplClass().replace('/', '.'),
                  false,
                  function.getClass().getClassLoader()),
              method ->
                  method.name.equals(lambda.getImplMethodName())
                      && method.desc.equals(lambda.getImplMethodSignature()));
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      // The line is a courtesy: a finding is worth reporting without it.
      return Optional.empty();
    }
  }

  private static Optional<String> firstLine(Class<?> type, Predicate<MethodNode> methods) {
    ClassNode parsed = UserValues.isForeign(type) ? null : CLASSES.get(type).orElse(null);
    if (parsed == null || parsed.sourceFile == null) {
      return Optional.empty();
    }
    return parsed.methods.stream()
        .filter(methods)
        .flatMap(method -> Stream.of(method.instructions.toArray()))
        .filter(LineNumberNode.class::isInstance)
        .map(instruction -> ((LineNumberNode) instruction).line)
        .min(Comparator.naturalOrder())
        .map(line -> parsed.sourceFile + ":" + line);
  }
}
