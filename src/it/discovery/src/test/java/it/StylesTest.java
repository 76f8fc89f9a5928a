package it;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.flinkverify.PipelineTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Named so that Surefire would take it too. */
class StylesTest extends Base {
  private boolean prepared;

  @PipelineTest
  @Tag("slow")
  @Retention(RetentionPolicy.RUNTIME)
  @interface SlowPipelineTest {}

  @BeforeEach
  void prepare() {
    prepared = true;
  }

  @Test
  void leftToSurefire() {
    assertTrue(prepared);
  }

  @SlowPipelineTest
  void metaAnnotated() throws Exception {
    assertTrue(prepared);
    Jobs.run();
  }

  @PipelineTest
  @ParameterizedTest
  @ValueSource(strings = {"EU", "US"})
  void parameterized(String region) throws Exception {
    Jobs.run();
  }

  @PipelineTest
  @RepeatedTest(2)
  void repeated() throws Exception {
    Jobs.run();
  }

  @PipelineTest
  @Disabled("not today")
  void disabled() {}

  @PipelineTest
  void aborted() {
    Assumptions.assumeTrue(false);
  }

  @Nested
  class Inner {
    @PipelineTest
    void nested() throws Exception {
      Jobs.run();
    }
  }
}
