package io.github.flinkverify.internal.fork;

import io.github.flinkverify.PipelineTest;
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
}
