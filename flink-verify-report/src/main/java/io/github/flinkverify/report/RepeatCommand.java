package io.github.flinkverify.report;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.spi.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The command that runs one test again, for a POSIX shell. */
public final class RepeatCommand {

  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w.,:/=@%+-][\\w.,:/=@%+#-]*");

  private RepeatCommand() {}

  /**
   * Spells the command.
   *
   * @param mavenArguments as in {@link RunFacts}
   */
  public static String of(TestResult test, List<String> mavenArguments, SafeText text) {
    List<String> words = new ArrayList<>(List.of("mvn"));
    if (mavenArguments.isEmpty() || mavenArguments.getFirst().startsWith("-")) {
      words.add("flink-verify:test");
    }
    mavenArguments.forEach(argument -> words.add(text.clean(argument)));
    String method = test.methodName().isEmpty() ? "" : "#" + test.methodName();
    words.add(property("test", SafeText.printable(test.className() + method)));
    if (test.verdict() != null) {
      new TreeMap<>(test.verdict().repeatWith())
          .forEach((name, value) -> words.add(property(name, text.clean(value))));
    }
    return words.stream().map(RepeatCommand::quoted).collect(joining(" "));
  }

  private static String property(String name, String value) {
    return "-D" + (name.startsWith(Settings.PREFIX) ? "" : Settings.PREFIX) + name + "=" + value;
  }

  private static String quoted(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
