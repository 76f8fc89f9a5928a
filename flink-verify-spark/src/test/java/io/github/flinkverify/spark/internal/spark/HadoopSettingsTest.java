package io.github.flinkverify.spark.internal.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class HadoopSettingsTest {
  @Test
  void aCopyHasEverySettingAndNoOriginEvenAfterTheFilesAreReadAgain() {
    Configuration settings = new Configuration();
    settings.set("own", "value");
    HadoopSettings.forgetOrigins(settings);
    settings.reloadConfiguration();

    Configuration copy = new Configuration(settings);

    assertThat(copy.get("own")).isEqualTo("value");
    assertThat(copy.get("fs.defaultFS")).isEqualTo("file:///");
    assertThat(copy.getPropertySources("fs.defaultFS")).isNull();
  }
}
