package io.github.flinkverify.datastream.internal.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlinkVersionTest {

  @ParameterizedTest
  @ValueSource(strings = {"1.17.2", "1.2.0", "0.10.2", "of an unknown version"})
  void anOlderVersionIsRefusedByName(String version) {
    assertThatThrownBy(() -> FlinkVersion.require(version))
        .hasMessage(
            "The project has Flink " + version + ", and flink-verify needs Flink 1.18 or later.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.18.0", "1.19.3", "1.20-SNAPSHOT", "2.0.2", "2.3.9-vendor1"})
  void aKnownVersionRunsWithoutANotice(String version) {
    FlinkVersion.require(version);
    assertThat(FlinkVersion.notice(version)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.4.0", "2.30.1", "3.0-SNAPSHOT"})
  void aNewerVersionRunsWithANotice(String version) {
    FlinkVersion.require(version);
    assertThat(FlinkVersion.notice(version).orElseThrow())
        .startsWith("Flink " + version + " is newer than 2.3");
  }
}
