package io.github.flinkverify.report;

import static java.util.stream.Collectors.joining;

import java.util.Map;

/** The two ways to spell a command that GitHub's runner reads from a step's output. */
public enum CommandSyntax {
  /** The documented one, which must start its line. */
  LINE("::", ",", "::", ":,"),
  /** The older one, which the runner also finds behind a logger's prefix. */
  INLINE("##[", ";", "]", ";]");

  private final String opening;
  private final String separator;
  private final String closing;
  private final String reserved;

  CommandSyntax(String opening, String separator, String closing, String reserved) {
    this.opening = opening;
    this.separator = separator;
    this.closing = closing;
    this.reserved = reserved;
  }

  String spell(String command, Map<String, String> properties, String message) {
    return properties.entrySet().stream()
            .map(it -> it.getKey() + "=" + property(it.getValue()))
            .collect(joining(separator, opening + command + " ", closing))
        + data(message);
  }

  private static String data(String text) {
    return SafeText.withoutCommands(text).replace("%", "%25").replace("\n", "%0A");
  }

  private String property(String text) {
    String escaped = data(text);
    for (int i = 0; i < reserved.length(); i++) {
      char mark = reserved.charAt(i);
      escaped = escaped.replace(String.valueOf(mark), "%%%02X".formatted((int) mark));
    }
    return escaped;
  }
}
