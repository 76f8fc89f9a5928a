package io.github.flinkverify.maven.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class JunitVersionsTest {
  private static final String API = "org.junit.jupiter:junit-jupiter-api";
  private static final String ENGINE = "org.junit.jupiter:junit-jupiter-engine";
  private static final String COMMONS = "org.junit.platform:junit-platform-commons";

  @Test
  void leavesPartsThatFitAlone() {
    assertThat(JunitVersions.aligned(Map.of(API, "5.9.2", COMMONS, "1.9.2", "junit:junit", "4.11")))
        .isEmpty();
    assertThat(JunitVersions.aligned(Map.of(API, "6.1.3", COMMONS, "6.1.3"))).isEmpty();
  }

  @Test
  void takesTheNewestReleaseAmongThem() {
    assertThat(JunitVersions.aligned(Map.of(API, "5.9.2", ENGINE, "5.11.4", COMMONS, "1.10.2")))
        .containsExactly(API + ":5.11.4", ENGINE + ":5.11.4", COMMONS + ":1.11.4");
  }

  @Test
  void keepsTheMajorVersionThatTheTestsAreCompiledAgainst() {
    assertThat(JunitVersions.aligned(Map.of(API, "6.1.3", COMMONS, "1.11.4")))
        .containsExactly(API + ":6.1.3", COMMONS + ":6.1.3");
    assertThat(JunitVersions.aligned(Map.of(API, "5.11.4", COMMONS, "6.1.3")))
        .containsExactly(API + ":5.11.4", COMMONS + ":1.11.4");
  }

  @Test
  void raisesWhatIsTooOld() {
    String vintage = "org.junit.vintage:junit-vintage-engine";
    assertThat(JunitVersions.aligned(Map.of(API, "5.6.2", vintage, "5.6.2", "junit:junit", "4.11")))
        .containsExactly("junit:junit:4.13.2", API + ":5.14.5", vintage + ":5.14.5");
  }
}
