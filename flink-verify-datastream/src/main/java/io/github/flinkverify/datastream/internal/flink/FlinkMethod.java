package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Method;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A method of Flink's, whatever its access. The target of a static method is null. */
public final class FlinkMethod<T> extends FlinkMember<Method> {

  private final Predicate<Method> parameters;

  FlinkMethod(FlinkClass owner, String name, Predicate<Method> parameters) {
    super(owner, name, Versions.ALL);
    this.parameters = parameters;
  }

  /**
   * Calls it.
   *
   * @throws IllegalStateException around a checked exception of the method's
   */
  public T call(@Nullable Object target, @Nullable Object... arguments) {
    return Reflect.invoke(of(target), target, arguments);
  }

  @Override
  @Nullable Method declaredIn(Class<?> level) {
    Method found = null;
    for (Method method : level.getDeclaredMethods()) {
      if (method.getName().equals(name) && parameters.test(method) && !method.isBridge()) {
        if (found != null) {
          throw FlinkName.missing("single " + name + "() in " + level.getName());
        }
        found = method;
      }
    }
    return found;
  }
}
