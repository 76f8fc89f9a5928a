package io.github.flinkverify.maven.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaVersionTest {

  @Test
  void theJdkOfThisBuildWillDo() throws IOException {
    assertThat(JavaVersion.refusal(Path.of(System.getProperty("java.home"), "bin", "java")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1.8, 8", "11, 11", "16, 16"})
  void anOlderOneIsNamedWithItsVersion(String property, int version) {
    assertThat(
            JavaVersion.refusal(
                    Path.of("java"), "    java.specification.version = " + property + "\n")
                .orElseThrow())
        .contains("is Java " + version + ",", "needs Java 17 or later");
  }
}
