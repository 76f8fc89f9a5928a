package io.github.flinkverify.spark.internal.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.spi.Settings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SparkOptionsTest {

  @Test
  void aProjectsOptionGoesAboveTheTuningWithOrWithoutItsPrefix() {
    assertThat(options("spark.locality.wait", "1s")).containsEntry("spark.locality.wait", "1s");
    assertThat(options("locality.wait", "1s")).containsEntry("spark.locality.wait", "1s");
  }

  @Test
  void theMasterMustRunTasksInThisJvm() {
    assertThat(options("spark.master", "local[4]")).containsEntry("spark.master", "local[4]");
    assertThatThrownBy(() -> options("spark.master", "yarn")).hasMessageContaining("must be local");
  }

  @Test
  void shufflePartitionsAreRefusedRatherThanSilentlyReplaced() {
    assertThatThrownBy(() -> options("spark.sql.shuffle.partitions", "8"))
        .hasMessageContaining("flink-verify.parallelism");
  }

  private static Map<String, String> options(String name, String value) {
    return SparkOptions.of(Settings.of(Map.of("flink-verify.spark." + name, value)), Path.of("x"));
  }
}
