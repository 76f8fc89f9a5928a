package io.github.flinkverify.datastream.internal.flink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlinkVersionTest {

  @ParameterizedTest
  @ValueSource(strings = {"1.19.3", "1.2.0", "2.4.0", "2.30.1"})
  void aVersionOutsideTheRangeIsRefusedByName(String version) {
    assertThatThrownBy(() -> FlinkVersion.require(version))
        .hasMessage(
            "The project has Flink " + version + ", and flink-verify supports Flink 1.20 to 2.3.");
  }
}
