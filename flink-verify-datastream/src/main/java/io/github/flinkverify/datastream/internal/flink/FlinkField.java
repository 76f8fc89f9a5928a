package io.github.flinkverify.datastream.internal.flink;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.internal.reflect.Reflect;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * A field of Flink's, whatever its access. Using it on an object that lacks it is an error. The
 * target of a static field is null.
 */
public final class FlinkField<T> extends FlinkMember<Field> {

  FlinkField(FlinkClass owner, String name, Versions versions) {
    super(owner, name, versions);
  }

  /** The same, in the versions from one such as {@code 2.0} on. */
  public FlinkField<T> since(String version) {
    return new FlinkField<>(owner, name, versions.since(version));
  }

  /** Its value, which must not be null. */
  public T get(@Nullable Object target) {
    return requireNonNull(getNullable(target), name);
  }

  /** Its value, where Flink may have left it null. */
  public @Nullable T getNullable(@Nullable Object target) {
    return Reflect.<T>read(of(target), target);
  }

  /** Its value if the object is of its class, and otherwise null. */
  public @Nullable T ifIn(@Nullable Object target) {
    return isIn(target) ? getNullable(target) : null;
  }

  /** Sets it, even if it is final. */
  public void set(@Nullable Object target, @Nullable T value) {
    Reflect.write(of(target), target, value);
  }

  @Override
  @Nullable Field declaredIn(Class<?> level) {
    for (Field field : level.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        return field;
      }
    }
    return null;
  }
}
