package io.github.flinkverify.maven.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What a test JVM can read of a project before it is given any test: the settings of logging and of
 * the engines, services, and the classes that those name. Compiling may change all else under it.
 *
 * @param files the size and age of each, by its name
 * @param namesOwnCode whether one of them, or an option, may have the JVM load the project's code
 */
public record StartUpFiles(Map<String, String> files, boolean namesOwnCode) {
  private static final Predicate<String> READ_AT_START =
      Pattern.compile("META-INF/.*|log[^/]*|[^/]*\\.(properties|xml|conf|ya?ml)")
          .asMatchPredicate();
  private static final String CLASS = ".class";

  /** Those in some folders, for a JVM that is started with some options. */
  public static StartUpFiles in(List<Path> folders, String options) throws IOException {
    Map<String, String> files = new TreeMap<>();
    List<String> classes = new ArrayList<>();
    StringBuilder text = new StringBuilder(options);
    for (Path folder : folders) {
      for (Map.Entry<Path, String> file : Listing.of(List.of(folder)).files().entrySet()) {
        String name = Listing.entryName(folder, file.getKey());
        if (READ_AT_START.test(name)) {
          files.merge(name, file.getValue(), String::concat);
          text.append(Files.readString(file.getKey(), ISO_8859_1));
        } else if (name.endsWith(CLASS)) {
          classes.add(name.substring(0, name.length() - CLASS.length()).replace('/', '.'));
        }
      }
    }
    // Log4j scans the packages that its configuration lists.
    classes.add("packages");
    return new StartUpFiles(files, classes.stream().anyMatch(name -> text.indexOf(name) >= 0));
  }
}
