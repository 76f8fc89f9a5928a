package io.github.flinkverify.internal.check.production;

import io.github.flinkverify.recording.RecordingException;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What production is like, for the project or for one source. What the user has not said is null.
 *
 * @param rate events for each second
 * @param keys the most keys that there ever are
 */
record Facts(
    @Nullable Double rate,
    @Nullable Long worstDelayMillis,
    @Nullable Long keys,
    @Nullable Long budgetBytes,
    @Nullable RecordedTraffic recording) {
  static final Facts NONE = new Facts(null, null, null, null, null);
  static final List<String> NAMES =
      List.of("rate", "worstDelay", "keys", "stateBudget", "recording", "timeColumn", "keyColumn");

  /**
   * Reads the values of the settings whose names begin with {@code prefix}. One that is stated goes
   * above the recording's.
   */
  static Facts read(String prefix, Map<String, String> values) {
    RecordedTraffic recording = recording(prefix, values);
    Facts stated =
        new Facts(
            parsed(prefix, "rate", values, Quantities::rate),
            parsed(prefix, "worstDelay", values, Quantities::delay),
            parsed(prefix, "keys", values, Quantities::count),
            parsed(prefix, "stateBudget", values, Quantities::size),
            recording);
    return recording == null
        ? stated
        : stated.or(
            new Facts(recording.rate(), recording.worstDelay(), recording.keys(), null, null));
  }

  /** These facts, with the gaps filled from others. */
  Facts or(Facts other) {
    return new Facts(
        rate != null ? rate : other.rate,
        worstDelayMillis != null ? worstDelayMillis : other.worstDelayMillis,
        keys != null ? keys : other.keys,
        budgetBytes != null ? budgetBytes : other.budgetBytes,
        recording != null || worstDelayMillis != null ? recording : other.recording);
  }

  private static <T> @Nullable T parsed(
      String prefix,
      String name,
      Map<String, String> values,
      BiFunction<String, String, T> parser) {
    String text = values.get(name);
    return text == null ? null : parser.apply(prefix + name, text);
  }

  private static @Nullable RecordedTraffic recording(String prefix, Map<String, String> values) {
    String file = values.get("recording");
    String time = values.get("timeColumn");
    String setting = Settings.PREFIX + prefix + "recording";
    if (file == null && time == null && !values.containsKey("keyColumn")) {
      return null;
    }
    if (file == null || time == null) {
      throw new SetupException(
          "A recording of production needs both " + setting + " and its timeColumn.");
    }
    try {
      RecordedTraffic traffic = RecordedTraffic.of(Path.of(file), time, values.get("keyColumn"));
      if (traffic.rate() == null) {
        throw SetupException.refusing(
            prefix + "recording", file, "a file with events at two different times or more");
      }
      return traffic;
    } catch (RecordingException | InvalidPathException e) {
      throw new SetupException(setting + " cannot be read: " + e.getMessage(), e);
    }
  }
}
