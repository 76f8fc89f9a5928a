package io.github.flinkverify.internal.code;

import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.OperatorCode;
import java.security.CodeSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where the functions of a test's jobs are written. Those that were compiled with the test are its
 * fixtures, provided that some other function is from a folder of the project's own classes.
 */
public final class JobCode {
  private final Class<?> test;
  private final List<OperatorCode> functions;
  private final boolean jobIsElsewhere;

  public JobCode(Class<?> test, Observation run) {
    this.test = test;
    functions = run.evidence(OperatorCode.class);
    // A jar can be a library, which a job that is written in the test uses too.
    jobIsElsewhere =
        functions.stream()
            .flatMap(function -> origin(function.className()).stream())
            .anyMatch(origin -> origin.endsWith("/") && !origin(test).equals(Optional.of(origin)));
  }

  /** The file and line of an operator's function, unless jobs differ in it. */
  public @Nullable String location(@Nullable String operator) {
    List<String> places =
        of(operator).stream()
            .map(OperatorCode::location)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return places.size() == 1 ? places.get(0) : null;
  }

  /** Whether an operator only serves the test. */
  public boolean isFixture(@Nullable String operator) {
    List<OperatorCode> own = of(operator);
    return !own.isEmpty() && own.stream().allMatch(it -> isFixtureClass(it.className()));
  }

  /** Whether a class only serves the test. */
  public boolean isFixtureClass(String name) {
    return jobIsElsewhere && origin(name).equals(origin(test));
  }

  private List<OperatorCode> of(@Nullable String operator) {
    return functions.stream().filter(it -> it.operator().equals(operator)).toList();
  }

  private Optional<String> origin(String className) {
    try {
      return origin(Class.forName(className, false, test.getClassLoader()));
    } catch (ClassNotFoundException | LinkageError e) {
      return Optional.empty();
    }
  }

  private static Optional<String> origin(Class<?> type) {
    return Optional.ofNullable(type.getProtectionDomain().getCodeSource())
        .map(CodeSource::getLocation)
        .map(Object::toString);
  }
}
