package io.github.flinkverify.datastream.internal.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Writes a test that loads a job's {@code main}, and replaces each of its sources and sinks. */
final class FirstTest {

  private static final Set<String> IMPORTED =
      Set.of("PipelineTest", "Input", "Output", "Pipeline", "List");

  @SuppressWarnings("InlineFormatString") // Its length would hide the method.
  private static final String TEMPLATE =
      """
      %simport static org.junit.jupiter.api.Assertions.assertEquals;

      import io.github.flinkverify.PipelineTest;
      import io.github.flinkverify.datastream.Input;
      import io.github.flinkverify.datastream.Output;
      import io.github.flinkverify.datastream.Pipeline;
      import java.util.List;

      class %s {

        @PipelineTest%s
        void eventsGiveTheirResults(Pipeline pipeline) throws Exception {
      %s  }
      }
      """;

  private final Class<?> main;
  private final Set<String> variables = new HashSet<>(Set.of("pipeline"));
  private boolean hasRawType;

  private FirstTest(Class<?> main) {
    this.main = main;
  }

  /** Writes it below the request's folder, in that of its package. */
  static void write(LoadedJob job, InspectRequest request) throws IOException {
    String home = job.main().getPackageName();
    String name = job.main().getSimpleName() + "PipelineIT";
    FirstTest test = new FirstTest(job.main());
    String body = test.body(job, request.arguments());
    Path file = request.firstTest().resolve(home.replace('.', '/')).resolve(name + ".java");
    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        TEMPLATE.formatted(
            home.isEmpty() ? "" : "package " + home + ";\n\n",
            name,
            test.hasRawType ? "\n  @SuppressWarnings(\"rawtypes\")" : "",
            body));
  }

  private String body(LoadedJob job, List<String> arguments) {
    List<String> setUp = new ArrayList<>();
    List<String> sends = new ArrayList<>();
    List<String> ends = new ArrayList<>();
    List<String> assertions = new ArrayList<>();
    setUp.add(
        "pipeline.load(() -> %s.main(new String[] {%s}));"
            .formatted(
                nameOf(main), arguments.stream().map(FirstTest::literal).collect(joining(", "))));
    for (LoadedJob.End source : job.sources()) {
      String variable = variable(source.name(), "In");
      String type = typeOf(source);
      setUp.add(
          "Input<%s> %s = pipeline.replaceSource(%s, %s.class).jobWatermarks();"
              .formatted(type, variable, literal(source.name()), type));
      sends.add("// " + variable + ".send(...);");
      ends.add(variable + ".end();");
    }
    for (LoadedJob.End sink : job.sinks()) {
      String variable = variable(sink.name(), "Out");
      String type = typeOf(sink);
      setUp.add(
          "Output<%s> %s = pipeline.replaceSink(%s, %s.class);"
              .formatted(type, variable, literal(sink.name()), type));
      assertions.add("assertEquals(List.of(), " + variable + ".take());");
    }
    return Stream.of(
            setUp,
            List.of(
                "", "// Send a few events here, and put what they should give in the lists below."),
            sends,
            ends,
            List.of(""),
            assertions)
        .flatMap(List::stream)
        .map(line -> (line.isEmpty() ? "" : "    ") + line + "\n")
        .collect(joining());
  }

  // The suffix keeps it from being a keyword, or from hiding a package.
  private String variable(String name, String suffix) {
    StringBuilder words = new StringBuilder();
    for (String word :
        name.toLowerCase(Locale.ROOT).replaceAll("^[^a-z]+", "").split("[^a-z0-9]+", 0)) {
      words.append(
          words.isEmpty()
              ? word
              : word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1));
    }
    String stem = (words.isEmpty() ? "stream" : words) + suffix;
    String variable = stem;
    for (int number = 2; !variables.add(variable); number++) {
      variable = stem + number;
    }
    return variable;
  }

  private String typeOf(LoadedJob.End end) {
    Class<?> type = end.type();
    if (!isVisible(type)) {
      return "Object";
    }
    hasRawType |= type.getTypeParameters().length > 0;
    return nameOf(type);
  }

  private boolean isVisible(Class<?> type) {
    if (type.isArray()) {
      return isVisible(type.getComponentType());
    }
    int modifiers = type.getModifiers();
    return type.getCanonicalName() != null
        && (Modifier.isPublic(modifiers)
            || (!Modifier.isPrivate(modifiers)
                && type.getPackageName().equals(main.getPackageName())))
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  private String nameOf(Class<?> type) {
    String full = requireNonNull(type.getCanonicalName());
    String home = type.getPackageName();
    boolean near = home.equals("java.lang") || home.equals(main.getPackageName());
    String within = near && full.startsWith(home + ".") ? full.substring(home.length() + 1) : full;
    return IMPORTED.contains(within.split("[.\\[]", 2)[0]) ? full : within;
  }

  private static String literal(String text) {
    StringBuilder literal = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '"' || next == '\\') {
        literal.append('\\').append(next);
      } else if (next < ' ' || next > '~') {
        literal.append(String.format(Locale.ROOT, next < ' ' ? "\\%03o" : "\\u%04x", (int) next));
      } else {
        literal.append(next);
      }
    }
    return literal.append('"').toString();
  }
}
