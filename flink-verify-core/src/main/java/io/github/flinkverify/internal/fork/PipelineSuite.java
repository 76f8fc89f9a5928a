package io.github.flinkverify.internal.fork;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import io.github.flinkverify.PipelineTest;
import org.junit.jupiter.api.TestTemplate;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** The methods that carry {@link PipelineTest}. */
final class PipelineSuite implements Suite {

  @Override
  public void narrow(LauncherDiscoveryRequestBuilder request) {
    request.filters(
        EngineFilter.includeEngines("junit-jupiter"), TagFilter.includeTags(PipelineTest.TAG));
  }

  // Jupiter finds a parameterized or repeated pipeline test twice, since it is also a @Test.
  static boolean isPlainTwin(TestDescriptor test) {
    return test.isTest()
        && test.getSource().orElse(null) instanceof MethodSource source
        && isAnnotated(source.getJavaMethod(), TestTemplate.class);
  }
}
