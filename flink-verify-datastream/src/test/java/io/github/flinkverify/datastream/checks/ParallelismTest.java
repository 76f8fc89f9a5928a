package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.sumPerTenSeconds;
import static io.github.flinkverify.datastream.checks.Streams.timed;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Results that are right only in one instance. */
class ParallelismTest {

  @Test
  void aSetInAFieldWithNoKeyIsBlamedOnParallelism() {
    assertThat(Launched.standard(Jobs.class, "unkeyed").error(Check.PARALLELISM).message())
        .contains("passes at 1");
  }

  @Test
  void keyedStatePasses() {
    Launched.standard(Jobs.class, "keyed").clean(Check.PARALLELISM);
  }

  @Test
  void aTestThatIsWrongAtAnyParallelismIsNotBlamedOnIt() {
    Launched run = Launched.standard(Jobs.class, "wrong");

    assertThat(run.failure()).hasMessageContaining("expected: <7>");
    assertThat(run.verdict().errors()).isEmpty();
  }

  static class Jobs {
    @PipelineTest
    void unkeyed() throws Exception {
      Set<String> seen = new HashSet<>();
      assertEquals(3, total(env().fromData(steady(12, 3)).filter(event -> seen.add(event.key()))));
    }

    @PipelineTest
    void keyed() throws Exception {
      assertEquals(12, total(sumPerTenSeconds(timed(steady(12, 3)))));
    }

    @PipelineTest
    void wrong() throws Exception {
      assertEquals(7, total(env().fromData(steady(12, 3)).map(event -> event)));
    }
  }
}
