package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.spi.Rerun;
import io.github.flinkverify.spi.observation.StagedFailure;
import org.junit.jupiter.api.Test;

class RerunOfAFindingTest {
  @Test
  void itSaysWhereTheFailureFellAndWhatWasLost() {
    Rerun rerun =
        Launched.standard(RecoveryTest.Jobs.class, "sourceThatStoresAhead")
            .error(Check.RECOVERY)
            .rerun();

    StagedFailure failure = (StagedFailure) rerun.jobs().get(0).evidence().get(0);
    assertThat(failure.resumedFrom()).isBetween(1L, failure.position());
    assertThat(failure.position()).isLessThanOrEqualTo(failure.input());
    assertThat(rerun.sinks().get(0).lost().count()).isPositive();
  }
}
