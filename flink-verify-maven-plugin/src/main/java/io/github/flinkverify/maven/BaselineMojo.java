package io.github.flinkverify.maven;

import io.github.flinkverify.spi.Settings;
import java.util.Map;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/**
 * Runs the pipeline tests, and stores a savepoint of each among the project's sources. Later builds
 * check that their jobs still restore from it.
 */
@Mojo(name = "baseline", requiresDependencyResolution = ResolutionScope.TEST, threadSafe = true)
public final class BaselineMojo extends TestMojo {

  @Override
  Map<String, String> settings() {
    Map<String, String> settings = super.settings();
    settings.put(Settings.PREFIX + "storeBaselines", "true");
    return settings;
  }
}
