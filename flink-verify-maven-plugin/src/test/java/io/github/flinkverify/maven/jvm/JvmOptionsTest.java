package io.github.flinkverify.maven.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmOptionsTest {
  @Test
  void anArgLineIsSplitAfterItsPropertiesAreFilledIn() {
    Map<String, String> properties = Map.of("agent", "\"-javaagent:a b$1.jar\"");
    assertThat(JvmOptions.parse("@{argLine} @{agent}\n  -Da='b c'", properties::get))
        .containsExactly("-javaagent:a b$1.jar", "-Da=b c");
  }

  @Test
  void aPropertyThatNobodySetIsNamed() {
    assertThatThrownBy(() -> JvmOptions.parse("@{agent}", name -> null))
        .hasMessageContaining("@{agent}");
  }

  @Test
  void anOpenQuoteIsRefusedWithoutShowingTheLine() {
    assertThatThrownBy(() -> JvmOptions.parse("-Dpassword='hunter2", name -> null))
        .isInstanceOf(SetupException.class)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void theDefaultCollectorGivesWayToAnother() {
    assertThat(JvmOptions.of(List.of("-XX:+UseStringDeduplication"), Map.of(), false))
        .contains("-XX:+UseSerialGC");
    assertThat(JvmOptions.of(List.of("-XX:+UseZGC"), Map.of(), false))
        .doesNotContain("-XX:+UseSerialGC");
    assertThat(JvmOptions.of(List.of(), Map.of("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC"), false))
        .doesNotContain("-XX:+UseSerialGC");
  }

  @Test
  void aProjectsPackagesThatAreNamedLikeFlinksKeepTheirAssertions(@TempDir Path classes)
      throws IOException {
    for (String name :
        List.of(
            "org/apache/flink/demo/A.class",
            "org/apache/flink/demo/B.class",
            "org/apache/flink/data.csv",
            "shop/C.class")) {
      Files.createDirectories(classes.resolve(name).getParent());
      Files.createFile(classes.resolve(name));
    }
    assertThat(JvmOptions.ownAssertions(List.of(classes, classes.resolve("missing"))))
        .containsExactly("-ea:org.apache.flink.demo...");
  }
}
