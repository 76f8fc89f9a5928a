package io.github.flinkverify.spi;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.Check;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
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

  Map<Check, Settings.Level> levels() {
    Set<String> unknown = new TreeSet<>(under("check.").keySet());
    Map<Check, Settings.Level> levels = new EnumMap<>(Check.class);
    for (Check check : Check.values()) {
      unknown.remove("check." + check.id());
      Settings.Level level = choice("check." + check.id(), Settings.Level.ERROR);
      if (level != Settings.Level.ERROR) {
        levels.put(check, level);
      }
    }
    if (!unknown.isEmpty()) {
      throw new SetupException(
          Settings.PREFIX
              + unknown.iterator().next()
              + " names no check. The checks are "
              + Stream.of(Check.values()).map(Check::id).collect(joining(", "))
              + ".");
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
