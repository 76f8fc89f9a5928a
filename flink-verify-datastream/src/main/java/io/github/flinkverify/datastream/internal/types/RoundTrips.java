package io.github.flinkverify.datastream.internal.types;

import io.github.flinkverify.datastream.internal.flink.FlinkJars;
import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** Writes samples of one type and reads them back. */
public final class RoundTrips {

  private final TypeSerializer<Object> serializer;
  private final String operator;
  private final @Nullable String state;
  private final Consumer<Evidence> evidence;
  private final Set<Class<?>> generic;
  private boolean broken;

  /** Tries the values of a state or, if {@code state} is null, an operator's output. */
  public RoundTrips(
      TypeSerializer<Object> serializer,
      String operator,
      @Nullable String state,
      Consumer<Evidence> evidence) {
    this.serializer = serializer.duplicate();
    this.operator = operator;
    this.state = state;
    this.evidence = evidence;
    this.generic = Serializers.genericTypes(serializer);
    // Nobody can change how Flink writes its own classes.
    generic.stream()
        .filter(type -> !FlinkJars.contain(type))
        .forEach(type ->
            evidence.accept(
                new Evidence.TypeUse(
                    operator, type.getName(), state, Evidence.RoundTrip.GENERIC, "")));
  }

  /** Whether the value at this count is one to try: each of the first, and then ever fewer. */
  public static boolean isSampled(long count) {
    return count < 32 || count % (Long.highestOneBit(count) / 16) == 0;
  }

  /** Tries a value that Flink will serialize. */
  public void write(Object value) {
    attempt(value, () -> Serializers.roundTrip(serializer, value));
  }

  /** Tries a value that Flink will only copy, for the next operator in its chain. */
  public void copy(Object value) {
    attempt(value, () -> serializer.copy(value));
  }

  private void attempt(Object value, Callable<Object> trip) {
    if (broken) {
      return;
    }
    try {
      Object copy = trip.call();
      String path = UserValues.difference(value, copy, true);
      if (path != null) {
        boolean unequal =
            UserValues.difference(value, copy, false) != null
                && value.equals(UserValues.estrange(value))
                && !value.equals(copy);
        report(
            value,
            unequal ? Evidence.RoundTrip.BROKEN : Evidence.RoundTrip.ALTERED,
            "It comes back with another value"
                + (path.isEmpty() ? "." : " in " + path.substring(1) + "."));
      }
    } catch (ReflectiveOperationException e) {
      report(value, Evidence.RoundTrip.ALTERED, "It comes back with another value.");
    } catch (Exception | StackOverflowError e) {
      report(
          value,
          Evidence.RoundTrip.BROKEN,
          "The attempt throws " + e.toString().replaceAll("\\s+", " "));
    }
  }

  private void report(Object value, Evidence.RoundTrip result, String detail) {
    broken = result == Evidence.RoundTrip.BROKEN;
    Class<?> type =
        generic.size() == 1 && UserValues.isForeign(value.getClass())
            ? generic.iterator().next()
            : value.getClass();
    evidence.accept(new Evidence.TypeUse(operator, type.getName(), state, result, detail));
  }
}
