package io.github.flinkverify.maven.independence;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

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

  /** One of the project's classes, and those of them that it leads to. */
  private record Step(boolean contained, boolean hasStaticState, List<String> next) {}

  private Independence(ClassLoader files, Set<String> ownClasses) {
    this.files = files;
    this.ownClasses = ownClasses;
  }

  /**
   * Those of some test classes that are independent of all the others.
   *
   * @param code the classpath entries that hold the project's own classes
   */
  public static Set<String> among(Set<String> tests, List<Path> code) throws IOException {
    if (tests.size() < 2) {
      return tests;
    }
    Set<String> ownClasses = new HashSet<>();
    List<URL> entries = new ArrayList<>();
    for (Path entry : code) {
      entries.add(entry.toUri().toURL());
      Listing.namesIn(entry).stream()
          .filter(name -> name.endsWith(CLASS))
          .forEach(name -> ownClasses.add(name.substring(0, name.length() - CLASS.length())));
    }
    try (URLClassLoader files = new URLClassLoader(entries.toArray(URL[]::new), null)) {
      return new Independence(files, ownClasses).among(tests);
    }
  }

  private Set<String> among(Set<String> tests) {
    Set<String> independent = new HashSet<>();
    Map<String, List<String>> testsByState = new HashMap<>();
    for (String test : tests) {
      Set<String> reached = reachedFrom(test.replace('.', '/'));
      if (reached.stream().allMatch(type -> step(type).contained())) {
        independent.add(test);
      }
      reached.stream()
          .filter(type -> step(type).hasStaticState())
          .forEach(type -> testsByState.computeIfAbsent(type, any -> new ArrayList<>()).add(test));
    }
    independent.removeAll(
        testsByState.values().stream()
            .filter(sharing -> sharing.size() > 1)
            .flatMap(List::stream)
            .collect(toSet()));
    return independent;
  }

  private Set<String> reachedFrom(String test) {
    Set<String> reached = new HashSet<>(Set.of(test));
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
      // Nothing is known of it. If it is damaged, the test JVM will say so.
      return new Step(false, false, List.of());
    }
    return new Step(
        uses.types().stream().allMatch(this::isOwnOrContained)
            && uses.members().stream().allMatch(this::isContained),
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
