package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Wraps one of Flink's interfaces, intercepting some methods. They gain methods between versions,
 * so a class compiled against one version would not forward those of the next.
 */
public final class Forwarding {

  private Forwarding() {}

  /** Takes the place of all methods of one name. */
  public interface Interceptor {
    @Nullable Object call(Object[] arguments, Original original) throws Throwable;
  }

  /** The intercepted method on the wrapped object. */
  public static final class Original {
    private final Object target;
    private final Method method;

    @SuppressWarnings(
        "deprecation") // The flag itself is what spares each call a look at its caller.
    private Original(Object target, Method method) {
      if (!method.isAccessible()) {
        method.trySetAccessible();
      }
      this.target = target;
      this.method = method;
    }

    public @Nullable Object call(Object @Nullable [] arguments) throws Throwable {
      return invoke(method, target, arguments);
    }
  }

  /** Calls a method, and throws what that throws. */
  public static @Nullable Object invoke(Method method, Object target, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /** A wrapper that forwards every method but those named. */
  @SuppressWarnings("unchecked")
  public static <T> T wrap(Class<? super T> type, T target, Map<String, Interceptor> interceptors) {
    return (T)
        Proxy.newProxyInstance(
            Forwarding.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Interceptor interceptor = interceptors.get(method.getName());
              Original original = new Original(target, method);
              return interceptor == null
                  ? original.call(arguments)
                  : interceptor.call(arguments, original);
            });
  }

  /** Decides when a call on a wrapper reaches its target. */
  public interface Dispatcher {
    @Nullable Object dispatch(String name, Class<?> returned, Callable<@Nullable Object> call)
        throws Exception;
  }

  /**
   * An object of several interfaces. {@code direct} answers the methods that it has, and the rest
   * go to {@code target} by way of the dispatcher.
   */
  @SuppressWarnings("ReferenceEquality") // It is equal only to itself.
  public static Object implement(
      List<Class<?>> types, Object direct, Object target, Dispatcher dispatcher) {
    return Proxy.newProxyInstance(
        Forwarding.class.getClassLoader(),
        types.toArray(Class<?>[]::new),
        (proxy, method, arguments) -> {
          if (method.getName().equals("equals") && method.getDeclaringClass() == Object.class) {
            return proxy == arguments[0];
          }
          if (method.getDeclaringClass().isInstance(direct)) {
            return invoke(method, direct, arguments);
          }
          return dispatcher.dispatch(
              method.getName(),
              method.getReturnType(),
              () -> {
                try {
                  return invoke(method, target, arguments);
                } catch (Throwable failure) {
                  ExceptionUtils.rethrowException(failure);
                  return null;
                }
              });
        });
  }
}
