package io.github.flinkverify.kafka.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.kafka.internal.source.Positions.Cursor;
import io.github.flinkverify.kafka.internal.source.Positions.Partition;
import java.util.List;
import org.junit.jupiter.api.Test;

class PositionsTest {

  private static final Partition FIRST = new Partition("orders", 0);
  private static final Partition SECOND = new Partition("orders", 1);
  private static final long ENDLESS = Long.MAX_VALUE;

  private final Positions positions = new Positions();

  @Test
  void aRestoreBringsBackTheRecordsThatItReplays() {
    Cursor crashed = positions.assign(FIRST, 0, ENDLESS);
    crashed.passed(4);
    assertThat(positions.backlog(FIRST, 5)).isEmpty();

    positions.close(List.of(crashed));
    positions.assign(FIRST, 2, ENDLESS);

    assertThat(positions.backlog(FIRST, 5).orElseThrow()).endsWith("up to offset 2 of 5");
  }

  @Test
  void aPartitionThatWaitsForItsNextReaderIsNotRead() {
    positions.close(List.of(positions.assign(SECOND, 0, ENDLESS)));
    positions.assign(FIRST, 0, ENDLESS);

    assertThat(positions.backlog(SECOND, 1)).hasValue("no KafkaSource reads partition 1 of orders");
  }

  @Test
  void aBoundedSourceOwesNothingPastItsStop() {
    positions.assign(FIRST, 0, 3).passed(2);

    assertThat(positions.backlog(FIRST, 10)).isEmpty();
  }

  @Test
  void aReaderThatCameAndWentIsAChange() {
    Object before = positions.snapshot();
    assertThat(positions.snapshot()).isEqualTo(before);

    positions.close(List.of(positions.assign(FIRST, 0, ENDLESS)));

    assertThat(positions.snapshot()).isNotEqualTo(before);
  }
}
