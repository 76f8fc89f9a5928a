package io.github.flinkverify.datastream.internals;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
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

    private Original(Object target, Method method) {
      this.target = target;
      this.method = method;
    }

    public @Nullable Object call(Object @Nullable [] arguments) throws Throwable {
      try {
        return method.invoke(target, arguments);
      } catch (InvocationTargetException e) {
        throw requireNonNull(e.getCause());
      }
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
}
