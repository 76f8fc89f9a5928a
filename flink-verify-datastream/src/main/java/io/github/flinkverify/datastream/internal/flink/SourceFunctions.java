package io.github.flinkverify.datastream.internal.flink;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.RichFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.checkpoint.ListCheckpointed;

/** Flink's older kind of source, whose interfaces moved to another package in 2.0. */
public final class SourceFunctions {
  private static final String OLD = "streaming.api.functions.source.";
  private static final FlinkClass FUNCTION = moved("SourceFunction");
  private static final FlinkClass CONTEXT = moved("SourceFunction$SourceContext");
  private static final FlinkClass INPUT_FORMAT = moved("InputFormatSourceFunction");

  private SourceFunctions() {}

  /** The function of a source operator. */
  public static Object of(Object operator) {
    return Operators.USER_FUNCTION.get(operator);
  }

  /** Sends the operator's calls on its function to a handler. */
  public static void intercept(Object operator, InvocationHandler handler) {
    Object function = of(operator);
    Class<?>[] types =
        Stream.of(
                FUNCTION.type(),
                RichFunction.class,
                CheckpointedFunction.class,
                CheckpointListener.class,
                ListCheckpointed.class)
            .filter(type -> type.isInstance(function))
            .toArray(Class<?>[]::new);
    Operators.USER_FUNCTION.set(
        operator, Proxy.newProxyInstance(FUNCTION.type().getClassLoader(), types, handler));
  }

  /** A context to run a function with. */
  public static Object context(InvocationHandler handler) {
    return Proxy.newProxyInstance(
        CONTEXT.type().getClassLoader(), new Class<?>[] {CONTEXT.type()}, handler);
  }

  /** Whether the job master hands the function its splits, to whichever instance asks first. */
  public static boolean readsInputFormat(Object function) {
    return INPUT_FORMAT.isInstance(function);
  }

  private static FlinkClass moved(String name) {
    return FlinkClass.moved(OLD + name, "2.0", OLD + "legacy." + name);
  }
}
