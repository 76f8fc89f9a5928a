package io.github.flinkverify.datastream.internal.types;

import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.api.java.functions.KeySelector;

/** Finds out whether a key's hash depends on anything but its content. */
public final class KeyStability {

  private KeyStability() {}

  /**
   * Tries the key of one record.
   *
   * @throws ReflectiveOperationException if the key cannot be copied, so that nothing is known
   */
  public static Optional<Evidence> of(
      Object record, KeySelector<Object, ?> selector, String operator, Settings settings)
      throws Exception {
    Object key = selector.getKey(record);
    if (key == null) {
      return Optional.empty();
    }
    String cause = null;
    int hashElsewhere = Objects.hashCode(UserValues.estrange(key));
    if (key.hashCode() != Objects.hashCode(selector.getKey(record))) {
      cause = "between two calls of the key selector on one record";
    } else if (hashElsewhere != Objects.hashCode(UserValues.estrange(key))) {
      cause =
          "from one JVM to the next: it takes in the identity of an enum, an array or an object without hashCode()";
    }
    String shown = settings.sampleLength() == 0 ? key.getClass().getName() : settings.sample(key);
    return Optional.ofNullable(cause).map(it -> new Evidence.ShiftingHash(operator, shown, it));
  }
}
