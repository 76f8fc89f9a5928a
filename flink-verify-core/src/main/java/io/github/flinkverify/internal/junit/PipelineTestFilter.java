package io.github.flinkverify.internal.junit;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import io.github.flinkverify.PipelineTest;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.TestTemplate;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Puts pipeline tests in their driver's hands. Every launcher finds it as a service. */
public final class PipelineTestFilter implements PostDiscoveryFilter {
  @Override
  public FilterResult apply(TestDescriptor descriptor) {
    DrivenNode.install(descriptor, new PipelineDriver());
    return FilterResult.includedIf(!isPlainTwin(descriptor));
  }

  /** Whether a test or template carries {@link PipelineTest}. A tag alone does not make it one. */
  public static boolean isPipelineTest(Set<TestTag> tags, Optional<TestSource> source) {
    return tags.contains(TestTag.create(PipelineTest.TAG))
        && source.orElse(null) instanceof MethodSource method
        && isAnnotated(method.getJavaMethod(), PipelineTest.class);
  }

  // Jupiter finds a parameterized or repeated pipeline test twice, since it is also a @Test.
  private static boolean isPlainTwin(TestDescriptor test) {
    return test.isTest()
        && isPipelineTest(test.getTags(), test.getSource())
        && test.getSource().orElse(null) instanceof MethodSource source
        && isAnnotated(source.getJavaMethod(), TestTemplate.class);
  }
}
