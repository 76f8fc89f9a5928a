package io.github.flinkverify.maven.run;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import io.github.flinkverify.maven.project.Listing;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.maven.surefire.api.testset.TestListResolver;
import org.jspecify.annotations.Nullable;

/** The tests that the user asked for, by name in Failsafe's syntax and by tag. */
public final class Selection {

  private static final Pattern NO_TEST_CLASS = Pattern.compile("-info\\.class$|\\$\\d|^META-INF/");

  private final TestListResolver patterns;
  private final List<String> groups;
  private final List<String> excludedGroups;
  private @Nullable String onlyClass;

  /** Patterns in {@code test} take the place of the includes and the excludes. */
  public Selection(
      @Nullable String test,
      List<String> includes,
      List<String> excludes,
      List<String> groups,
      List<String> excludedGroups) {
    try {
      patterns =
          test == null || test.isBlank()
              ? new TestListResolver(includes, excludes)
              : new TestListResolver(test);
    } catch (IllegalArgumentException e) {
      throw new SetupException("A test pattern cannot be read: " + e.getMessage(), e);
    }
    this.groups = groups.stream().filter(tag -> !tag.isBlank()).toList();
    this.excludedGroups = excludedGroups.stream().filter(tag -> !tag.isBlank()).toList();
  }

  /** The tests of one class, which need not be the project's. */
  public static Selection ofClass(String name) {
    Selection selection = new Selection(null, List.of(), List.of(), List.of(), List.of());
    selection.onlyClass = name;
    return selection;
  }

  /** Asks for the tests of those classes in a folder that could hold a selected one. */
  ForkMessage.Discover request(Path testClasses) throws IOException {
    List<String> classes =
        onlyClass != null
            ? List.of(onlyClass)
            : Listing.namesIn(testClasses).stream()
                .filter(name -> name.endsWith(".class") && !NO_TEST_CLASS.matcher(name).find())
                .map(name -> name.substring(0, name.length() - ".class".length()).replace('/', '.'))
                .filter(name -> matches(List.of(name), null))
                .sorted()
                .toList();
    return new ForkMessage.Discover(classes, groups, excludedGroups);
  }

  boolean includes(Node test) {
    return matches(List.of(test.className(), test.outermostClass()), test.methodName());
  }

  /** Why no test ran, when none was selected. */
  public String whyNone(boolean adopt) {
    List<String> filters = new ArrayList<>();
    if (!patterns.isEmpty()) {
      filters.add("\"" + patterns.getPluginParameterTest() + "\"");
    }
    if (!groups.isEmpty()) {
      filters.add("the groups " + groups);
    }
    if (!excludedGroups.isEmpty()) {
      filters.add("the excluded groups " + excludedGroups);
    }
    if (filters.isEmpty()) {
      return adopt ? "The project has no JUnit tests." : "No test carries @PipelineTest.";
    }
    return (adopt ? "No test matches " : "No pipeline test matches ")
        + String.join(" with ", filters)
        + ".";
  }

  // A pattern for a class also stands for the classes nested in it.
  private boolean matches(List<String> classes, @Nullable String method) {
    List<String> files = new ArrayList<>();
    for (String name : classes) {
      for (int end = name.length(); end > 0; end = name.lastIndexOf('$', end - 1)) {
        files.add(TestListResolver.toClassFileName(name.substring(0, end)));
      }
    }
    boolean included =
        patterns.getIncludedPatterns().isEmpty()
            || patterns.getIncludedPatterns().stream()
                .anyMatch(
                    pattern -> files.stream().anyMatch(f -> pattern.matchAsInclusive(f, method)));
    return included
        && patterns.getExcludedPatterns().stream()
            .noneMatch(
                pattern -> files.stream().anyMatch(f -> pattern.matchAsExclusive(f, method)));
  }
}
