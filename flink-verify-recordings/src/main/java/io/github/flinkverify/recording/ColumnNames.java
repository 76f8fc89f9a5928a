package io.github.flinkverify.recording;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the column for a name, however either is cased or spaced. */
final class ColumnNames {

  private static final Pattern SPACING = Pattern.compile("[\\h_-]");
  private static final int REMEMBERED = 4096;

  private final Map<String, String> plain = new HashMap<>();

  /** The row's value for the name, or null if it has no such column. */
  @Nullable JsonNode find(JsonNode row, String name) {
    JsonNode exact = row.get(name);
    String column = exact == null ? alike(row, name) : null;
    return column == null ? exact : row.get(column);
  }

  /** The name as the row spells it. */
  String spelling(JsonNode row, String name) {
    return row.has(name) ? name : Objects.requireNonNullElse(alike(row, name), name);
  }

  private @Nullable String alike(JsonNode row, String name) {
    String wanted = plain(name);
    String found = null;
    for (Map.Entry<String, JsonNode> column : row.properties()) {
      if (plain(column.getKey()).equals(wanted)) {
        if (found != null) {
          throw new Refusal(
              "both \"%s\" and \"%s\" could be \"%s\". Rename one."
                  .formatted(Refusal.shown(found), Refusal.shown(column.getKey()), name));
        }
        found = column.getKey();
      }
    }
    return found;
  }

  static List<String> of(JsonNode row) {
    return row.properties().stream().map(Map.Entry::getKey).toList();
  }

  static Refusal missing(JsonNode row, String name) {
    return new Refusal(
        "there is no column \"%s\". The columns are %s.".formatted(name, Refusal.shown(of(row))));
  }

  private String plain(String name) {
    // JSON rows can bring new names without end.
    if (plain.size() > REMEMBERED) {
      plain.clear();
    }
    return plain.computeIfAbsent(
        name, key -> SPACING.matcher(key).replaceAll("").toLowerCase(Locale.ROOT));
  }
}
