package io.github.flinkverify.spi;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the text of configuration parameters into values, or says what is wrong with it. */
record Parameters(Set<String> names, Function<String, @Nullable String> lookup) {

  @Nullable String text(String name) {
    String value = lookup.apply(Settings.PREFIX + name);
    return value == null || value.isBlank() ? null : value.strip();
  }

  long number(String name, long fallback, long least, long most) {
    String text = text(name);
    if (text == null) {
      return fallback;
    }
    String wanted = "a whole number" + (least < 0 ? "" : " from " + least + " to " + most);
    try {
      long value = Long.parseLong(text);
      if (value < least || value > most) {
        throw SetupException.refusing(name, text, wanted);
      }
      return value;
    } catch (NumberFormatException e) {
      throw SetupException.refusing(name, text, wanted);
    }
  }

  <E extends Enum<E>> E choice(String name, E fallback) {
    String text = text(name);
    if (text == null) {
      return fallback;
    }
    List<E> choices = List.of(fallback.getDeclaringClass().getEnumConstants());
    String wanted = choices.toString().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
    return choices.stream()
        .filter(choice -> choice.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(() -> SetupException.refusing(name, text, "one of " + wanted));
  }

  Set<String> list(String name) {
    String text = text(name);
    return text == null
        ? Set.of()
        : Stream.of(text.split("[,\\s]+", -1)).filter(item -> !item.isEmpty()).collect(toSet());
  }

  /** The level of each check that is named. Which checks exist is known only in the test JVM. */
  Map<String, Settings.Level> levels() {
    Map<String, Settings.Level> levels = new TreeMap<>();
    for (String name : under("check.").keySet()) {
      levels.put(name.substring("check.".length()), choice(name, Settings.Level.ERROR));
    }
    return levels;
  }

  Map<String, String> under(String... prefixes) {
    Map<String, String> found = new TreeMap<>();
    for (String name : names) {
      for (String prefix : prefixes) {
        if (name.startsWith(Settings.PREFIX + prefix)) {
          found.put(name.substring(Settings.PREFIX.length()), requireNonNull(lookup.apply(name)));
        }
      }
    }
    return found;
  }
}
