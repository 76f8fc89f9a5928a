package io.github.flinkverify.datastream.internal.script;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.spi.text.Labels;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a part of a job by the uid or name that the user gave it. */
final class JobPartNames {

  private JobPartNames() {}

  /** The one candidate with that uid or, failing that, that name. An error lists the real ones. */
  static <T> T find(
      String wanted,
      String kind,
      List<T> candidates,
      Function<T, @Nullable String> uid,
      Function<T, String> name) {
    List<T> found = candidates.stream().filter(it -> wanted.equals(uid.apply(it))).toList();
    if (found.isEmpty()) {
      found =
          candidates.stream()
              .filter(it ->
                  Labels.means(wanted, name.apply(it))
                      || Labels.means("Source: " + wanted, name.apply(it)))
              .toList();
    }
    if (found.size() == 1) {
      return found.get(0);
    }
    throw new IllegalArgumentException(
        "The job has "
            + (found.isEmpty() ? "no " : "more than one ")
            + kind
            + " with the uid or name \""
            + wanted
            + "\". It has: "
            + list(candidates, uid, name)
            + ".");
  }

  static <T> String list(
      List<T> candidates, Function<T, @Nullable String> uid, Function<T, String> name) {
    return candidates.isEmpty()
        ? "none"
        : candidates.stream()
            .map(it ->
                "\""
                    + name.apply(it)
                    + "\""
                    + (uid.apply(it) == null ? "" : " (uid \"" + uid.apply(it) + "\")"))
            .collect(joining(", "));
  }
}
