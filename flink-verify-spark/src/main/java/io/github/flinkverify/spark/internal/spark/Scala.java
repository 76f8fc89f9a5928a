package io.github.flinkverify.spark.internal.spark;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import scala.Option;
import scala.collection.Iterator;

/**
 * Calls the methods that return Scala's collections. A compiled call names the return type, which
 * differs between the versions of Scala.
 */
final class Scala {

  private Scala() {}

  /** The elements of the collection that a method returns. */
  static <T> List<T> list(Object target, String name, Class<T> type) {
    List<T> elements = new ArrayList<>();
    Iterator<?> each = Reflect.<scala.collection.Iterable<?>>call(target, name).iterator();
    while (each.hasNext()) {
      elements.add(type.cast(each.next()));
    }
    return elements;
  }

  /** The value in the option that a method returns. */
  static Optional<Object> option(Object target, String name) {
    Option<?> option = Reflect.call(target, name);
    return option.isDefined() ? Optional.of(option.get()) : Optional.empty();
  }
}
