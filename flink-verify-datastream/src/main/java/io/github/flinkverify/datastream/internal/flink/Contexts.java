package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Field;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironmentFactory;
import org.jspecify.annotations.Nullable;

/**
 * The factory behind {@code getExecutionEnvironment()}. Flink can set it, but not read or restore
 * it.
 */
public final class Contexts {

  private Contexts() {}

  /** Sets the factory for all threads, and returns the one that was set. */
  public static @Nullable StreamExecutionEnvironmentFactory swapShared(
      @Nullable StreamExecutionEnvironmentFactory next) {
    Field field = field("contextEnvironmentFactory");
    StreamExecutionEnvironmentFactory previous =
        Reflect.read(field, StreamExecutionEnvironment.class);
    Reflect.write(field, StreamExecutionEnvironment.class, next);
    return previous;
  }

  /**
   * Sets the factory for this thread, which goes above the shared one, and returns the one that was
   * set.
   */
  public static @Nullable StreamExecutionEnvironmentFactory swapLocal(
      @Nullable StreamExecutionEnvironmentFactory next) {
    ThreadLocal<@Nullable StreamExecutionEnvironmentFactory> local =
        requireNonNull(
            Reflect.read(
                field("threadLocalContextEnvironmentFactory"), StreamExecutionEnvironment.class));
    StreamExecutionEnvironmentFactory previous = local.get();
    local.set(next);
    return previous;
  }

  private static Field field(String name) {
    return Reflect.staticField(StreamExecutionEnvironment.class, name);
  }
}
