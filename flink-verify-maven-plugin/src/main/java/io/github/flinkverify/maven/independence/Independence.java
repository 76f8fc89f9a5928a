package io.github.flinkverify.maven.independence;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.maven.project.Listing;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows each test class through the project's code. It is independent if all that it reaches is
 * {@linkplain Contained contained}, and no other test class reaches the same static state.
 */
public final class Independence {

  private static final String CLASS = ".class";

  private final ClassLoader files;
  private final Set<String> ownClasses;
  private final Map<String, Step> steps = new HashMap<>();
  private final Map<String, Boolean> containedTypes = new HashMap<>();
  private final Map<ClassUses.Member, Boolean> containedMembers = new HashMap<>();

  /**
   * One of the project's classes.
   *
   * @param escape how it may reach beyond its test, or null if it cannot
   * @param next the project's classes that it leads to
   */
  private record Step(@Nullable String escape, boolean hasStaticState, List<String> next) {}

  private Independence(ClassLoader files, Set<String> ownClasses) {
    this.files = files;
    this.ownClasses = ownClasses;
  }

  /**
   * Those of some test classes that are not independent of the others, each with the reason.
   *
   * @param code the classpath entries that hold the project's own classes
   */
  public static Map<String, String> obstacles(Set<String> tests, List<Path> code)
      throws IOException {
    Set<String> ownClasses = new HashSet<>();
    List<URL> entries = new ArrayList<>();
    for (Path entry : code) {
      entries.add(entry.toUri().toURL());
      Listing.namesIn(entry).stream()
          .filter(name -> name.endsWith(CLASS))
          .forEach(name -> ownClasses.add(name.substring(0, name.length() - CLASS.length())));
    }
    try (URLClassLoader files = new URLClassLoader(entries.toArray(URL[]::new), null)) {
      return new Independence(files, ownClasses).obstacles(tests);
    }
  }

  private Map<String, String> obstacles(Set<String> tests) {
    Map<String, String> obstacles = new TreeMap<>();
    Map<String, List<String>> testsByState = new TreeMap<>();
    for (String test : tests) {
      for (String type : reachedFrom(test.replace('.', '/'))) {
        Step step = step(type);
        if (step.escape() != null) {
          obstacles.putIfAbsent(test, (type + " " + step.escape()).replace('/', '.'));
        }
        if (step.hasStaticState()) {
          testsByState.computeIfAbsent(type, any -> new ArrayList<>()).add(test);
        }
      }
    }
    testsByState.forEach(
        (type, sharing) -> {
          String reason =
              "another class also reaches the static fields of " + type.replace('/', '.');
          if (sharing.size() > 1) {
            sharing.forEach(test -> obstacles.putIfAbsent(test, reason));
          }
        });
    return obstacles;
  }

  private Set<String> reachedFrom(String test) {
    Set<String> reached = new LinkedHashSet<>(Set.of(test));
    for (Deque<String> next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
      step(next.remove()).next().stream().filter(reached::add).forEach(next::add);
    }
    return reached;
  }

  private Step step(String type) {
    return steps.computeIfAbsent(type, this::read);
  }

  private Step read(String type) {
    ClassUses uses;
    try (InputStream code = files.getResourceAsStream(type + CLASS)) {
      uses = ClassUses.of(requireNonNull(code).readAllBytes());
    } catch (IOException | RuntimeException e) {
      return new Step("cannot be read: " + e, false, List.of());
    }
    Stream<String> escapes =
        Stream.concat(
            uses.types().stream().filter(it -> !isOwnOrContained(it)),
            uses.members().stream()
                .filter(it -> !isContained(it))
                .map(it -> it.owner() + "." + it.name()));
    return new Step(
        escapes.findFirst().map(name -> "uses " + name).orElse(null),
        uses.hasStaticState(),
        Stream.concat(uses.types().stream(), uses.words().stream())
            .filter(ownClasses::contains)
            .toList());
  }

  private boolean isOwnOrContained(String type) {
    return ownClasses.contains(type) || containedTypes.computeIfAbsent(type, Contained::isType);
  }

  private boolean isContained(ClassUses.Member member) {
    return containedMembers.computeIfAbsent(
        member, it -> Contained.isMember(it.owner(), it.name()));
  }
}
