package io.github.flinkverify.adopt.internal.suite;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.spi.TestCase;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** What the places of a test plan are. */
record Places(TestPlan plan) {

  private static final Pattern PARAMETER_SET = Pattern.compile("\\[(.*)]");

  /** Whether the place has the annotation's own extension to check it. */
  static boolean isPipelineTest(TestIdentifier place) {
    return place.getTags().contains(TestTag.create(PipelineTest.TAG));
  }

  /** The class, or other container, that holds a place and is itself in none. */
  TestIdentifier outermost(TestIdentifier place) {
    return plan.getParent(place)
        .filter(parent -> parent.getParentId().isPresent())
        .map(this::outermost)
        .orElse(place);
  }

  /** The test, as it runs at a parallelism. That is 0 until its jobs have shown their own. */
  TestCase testCase(TestIdentifier test, int parallelism) {
    Optional<MethodSource> method = nearest(test, MethodSource.class);
    Class<?> type =
        method
            .<Class<?>>map(MethodSource::getJavaClass)
            .or(() -> nearest(test, ClassSource.class).map(ClassSource::getJavaClass))
            .orElse(Object.class);
    String name = method.map(MethodSource::getMethodName).orElse(test.getDisplayName());
    return new TestCase(type, name, invocation(test), parallelism, 0, false, List.of(), Set.of());
  }

  // JUnit 4 names an invocation in brackets.
  private static String invocation(TestIdentifier test) {
    return test.getUniqueId().startsWith("[engine:junit-vintage]")
        ? PARAMETER_SET
            .matcher(test.getDisplayName())
            .results()
            .map(match -> match.group(1))
            .collect(joining("."))
        : TestCase.invocationIn(test.getUniqueId());
  }

  private <S extends TestSource> Optional<S> nearest(TestIdentifier place, Class<S> kind) {
    return place
        .getSource()
        .filter(kind::isInstance)
        .map(kind::cast)
        .or(() -> plan.getParent(place).flatMap(parent -> nearest(parent, kind)));
  }
}
