package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkverify.internal.verdict.TestResult;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the line on which a test is declared, or that of its class if it is inherited. */
final class SourceLines {

  private static final List<String> EXTENSIONS = List.of(".java", ".kt", ".scala", ".groovy");
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(?m)^(?!\\h*+(?:\\*|/))[^\"\\n]*?\\b(?:class|void|fun|def)\\h++(?:`([^`\\n]++)`|(\\p{javaJavaIdentifierPart}++))");

  private final Path root;
  private final List<Path> folders;
  private final Map<String, Optional<SourceFile>> files = new HashMap<>();

  SourceLines(Path root, List<Path> folders) {
    this.root = root.toAbsolutePath();
    this.folders = folders;
  }

  Report.@Nullable Source of(TestResult test) {
    String[] classes = test.className().split("\\$", -1);
    SourceFile file = files.computeIfAbsent(classes[0], this::read).orElse(null);
    if (file == null) {
      return null;
    }
    // Nested classes often reuse a method's name, so each name is sought after the one before.
    int line = 1;
    for (String name : classes) {
      line = file.lineOf(name.substring(name.lastIndexOf('.') + 1), line);
    }
    return new Report.Source(file.path, file.lineOf(test.methodName(), line));
  }

  private Optional<SourceFile> read(String className) {
    for (Path folder : folders) {
      for (String extension : EXTENSIONS) {
        try {
          Path file = folder.toAbsolutePath().resolve(className.replace('.', '/') + extension);
          if (Files.isRegularFile(file)) {
            String path = root.relativize(file).toString().replace(File.separatorChar, '/');
            String code = new String(Files.readAllBytes(file), UTF_8);
            return Optional.of(new SourceFile(SafeText.printable(path), declarations(code)));
          }
        } catch (IOException | IllegalArgumentException e) {
          // The line is a courtesy: the results are worth reporting without it.
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }

  private static List<String> declarations(String code) {
    return code.lines().map(SourceLines::declaredName).toList();
  }

  private static String declaredName(String line) {
    Matcher found = DECLARATION.matcher(line);
    if (!found.lookingAt()) {
      return "";
    }
    return found.group(1) != null ? found.group(1) : found.group(2);
  }

  /** A file, with the name that each of its lines declares. */
  private record SourceFile(String path, List<String> names) {

    int lineOf(String name, int from) {
      int offset = name.isEmpty() ? -1 : names.subList(from - 1, names.size()).indexOf(name);
      return from + Math.max(0, offset);
    }
  }
}
