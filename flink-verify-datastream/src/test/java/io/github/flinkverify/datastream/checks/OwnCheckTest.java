package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.at;
import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Allow;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.junit.jupiter.api.Test;

/** A project's own check, which is on this module's test classpath as a service. */
class OwnCheckTest {

  @Test
  void itsErrorFailsTheTest() {
    Launched run = Launched.standard(Jobs.class, "explodes");

    assertThat(run.verdict().errors())
        .extracting(Finding::check, Finding::operator)
        .containsExactly(tuple("fan-out", "copies"));
    assertThat(run.failure()).hasMessageContaining("1 records became 1001");
  }

  @Test
  void itPassesWithWhatItCovered() {
    assertThat(Launched.standard(Jobs.class, "modest").passed().verdict().conditions())
        .contains(
            Outcome.passed(
                "fan-out",
                "\"Source: one\", \"copies\", \"Sink: Data stream collect sink\", over 1 record"));
  }

  @Test
  void itIsAllowedAndTurnedOffAsABuiltInOneIs() {
    assertThat(Launched.standard(Jobs.class, "allowed").passed().verdict().allowed()).hasSize(1);
    assertThat(
            Launched.with(Map.of("check.fan-out", "off"), Jobs.class, "explodes")
                .passed()
                .verdict()
                .errors())
        .isEmpty();
  }

  @Test
  void theDocsShowThisVeryCheck() throws IOException {
    Path root =
        Stream.iterate(Path.of("").toAbsolutePath(), Path::getParent)
            .filter(it -> Files.exists(it.resolve("docs/checks.md")))
            .findFirst()
            .orElseThrow();
    String source =
        Files.readString(
            root.resolve("flink-verify-datastream/src/test/java")
                .resolve(FanOut.class.getName().replace('.', '/') + ".java"));

    assertThat(root.resolve("docs/checks.md"))
        .content()
        .contains(source.substring(source.indexOf("/**")));
  }

  static class Jobs {
    @PipelineTest
    void explodes() throws Exception {
      copies(1_001);
    }

    @PipelineTest
    void modest() throws Exception {
      copies(3);
    }

    @PipelineTest
    @Allow(customCheck = "fan-out", reason = "one for each subscriber")
    void allowed() throws Exception {
      copies(1_001);
    }

    private static void copies(int count) throws Exception {
      assertEquals(
          count,
          total(
              env()
                  .fromData(at(0))
                  .name("one")
                  .<Event>flatMap(
                      (event, out) -> Collections.nCopies(count, event).forEach(out::collect),
                      Types.POJO(Event.class))
                  .uid("copies")));
    }
  }
}
