package io.github.flinkverify.datastream.internal.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One of Flink's classes, or a family of them that share the names of their members. It is empty
 * only where it is declared to be: in other versions, or without the library that holds it.
 */
public final class FlinkClass implements FlinkName {

  private record Candidate(String name, Versions versions, @Nullable String library) {}

  private static final Map<String, Boolean> LIBRARIES = new ConcurrentHashMap<>();

  private final List<Candidate> candidates;
  private volatile @Nullable List<Class<?>> classes;

  private FlinkClass(List<Candidate> candidates) {
    this.candidates = candidates;
  }

  /** A class that every version has in the same place. */
  public static FlinkClass of(Class<?> type) {
    return named(type.getName());
  }

  /** A class by its binary name. */
  public static FlinkClass named(String name) {
    return new FlinkClass(List.of(new Candidate(name, Versions.ALL, null)));
  }

  /** A class by its binary name, from a library that a project may lack. */
  public static FlinkClass optional(String name) {
    return named(name).inLibraryOf(name);
  }

  /** A class by its name below {@code org.apache.flink}. */
  public static FlinkClass flink(String name) {
    return named("org.apache.flink." + name);
  }

  /**
   * A class that had one name below {@code org.apache.flink} before a version, and has another
   * since.
   */
  public static FlinkClass moved(String from, String version, String to) {
    return flink(from).before(version).or(flink(to).since(version));
  }

  /** The same, in the versions from one such as {@code 2.0} on. */
  public FlinkClass since(String version) {
    return changed(it -> new Candidate(it.name(), it.versions().since(version), it.library()));
  }

  /** The same, in the versions before one. */
  public FlinkClass before(String version) {
    return changed(it -> new Candidate(it.name(), it.versions().before(version), it.library()));
  }

  /**
   * The same, in a library that a project may lack, which is known by one of its public classes.
   */
  public FlinkClass inLibraryOf(String publicClass) {
    return changed(it -> new Candidate(it.name(), it.versions(), publicClass));
  }

  /** The family of this and another. */
  public FlinkClass or(FlinkClass other) {
    List<Candidate> both = new ArrayList<>(candidates);
    both.addAll(other.candidates);
    return new FlinkClass(both);
  }

  /** A field that each of the family declares or inherits. It may be static. */
  public <T> FlinkField<T> field(String name) {
    return new FlinkField<>(this, name, Versions.ALL);
  }

  /**
   * The only method of each of the family with that name and so many parameters. It may be static.
   */
  public <T> FlinkMethod<T> method(String name, int parameters) {
    return new FlinkMethod<>(this, name, method -> method.getParameterCount() == parameters);
  }

  /** The overload of a method whose one parameter is of a class. */
  public <T> FlinkMethod<T> method(String name, FlinkClass parameter) {
    return new FlinkMethod<>(
        this,
        name,
        method ->
            method.getParameterCount() == 1 && parameter.includes(method.getParameterTypes()[0]));
  }

  public boolean isInstance(@Nullable Object value) {
    return value != null && includes(value.getClass());
  }

  /** Whether a class is or extends one of the family. */
  public boolean includes(Class<?> type) {
    for (Class<?> member : classes()) {
      if (member.isAssignableFrom(type)) {
        return true;
      }
    }
    return false;
  }

  /** Whether this project's Flink has any of the family. */
  public boolean exists() {
    return !classes().isEmpty();
  }

  /** The first of the family that this project's Flink has, which must be one. */
  public Class<?> type() {
    if (!exists()) {
      throw FlinkName.missing("class " + candidates.get(0).name());
    }
    return classes().get(0);
  }

  @Override
  public void resolve() {
    classes();
  }

  List<Class<?>> classes() {
    List<Class<?>> found = classes;
    if (found == null) {
      found = new ArrayList<>();
      for (Candidate candidate : candidates) {
        String library = candidate.library();
        if (candidate.versions().includeCurrent()
            && (library == null || LIBRARIES.computeIfAbsent(library, FlinkClass::isPresent))) {
          load(candidate).ifPresent(found::add);
        }
      }
      classes = found;
    }
    return found;
  }

  private FlinkClass changed(UnaryOperator<Candidate> change) {
    return new FlinkClass(candidates.stream().map(change).toList());
  }

  private static boolean isPresent(String name) {
    return FlinkClass.class.getClassLoader().getResource(name.replace('.', '/') + ".class") != null;
  }

  // A library that lacks one of its own dependencies is of no use to a job, so it counts as absent.
  private static Optional<Class<?>> load(Candidate candidate) {
    try {
      return Optional.of(Class.forName(candidate.name(), false, FlinkClass.class.getClassLoader()));
    } catch (ClassNotFoundException | LinkageError e) {
      if (e instanceof LinkageError && candidate.library() != null) {
        return Optional.empty();
      }
      throw FlinkName.missing("class " + candidate.name());
    }
  }

  /** Whether one of the family is from a library that a project may lack, or have only part of. */
  boolean isOptional(Class<?> type) {
    return candidates.stream()
        .anyMatch(it -> it.library() != null && it.name().equals(type.getName()));
  }
}
