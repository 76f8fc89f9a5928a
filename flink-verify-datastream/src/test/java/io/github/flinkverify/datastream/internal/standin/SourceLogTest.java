package io.github.flinkverify.datastream.internal.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SourceLogTest {
  private static final int RECORDS = 30;

  enum Behaviour {
    STARTS_OVER,
    GOES_ON,
    STORES_ITS_POSITION
  }

  /** Random runs of emitting, forwarding, checkpoints and failures. */
  @ParameterizedTest
  @EnumSource
  void theJobGetsEachRecordOnceAndInOrder(Behaviour behaviour) {
    Random random = new Random(behaviour.name().hashCode());
    for (int round = 0; round < 300; round++) {
      SourceLog<Integer> log = new SourceLog<>(behaviour == Behaviour.GOES_ON);
      List<Integer> job = new ArrayList<>();
      int position = 0;
      int storedPosition = 0;
      int storedSize = 0;
      for (int failures = 4; position < RECORDS || log.backlog() > 0; ) {
        int step = random.nextInt(20);
        if (step < 9 && position < RECORDS) {
          log.add(position, position);
          position++;
        } else if (step < 18 && log.backlog() > 0) {
          job.add(log.next());
          log.advance();
        } else if (step == 18) {
          log.checkpoint(behaviour == Behaviour.STORES_ITS_POSITION);
          storedPosition = position;
          storedSize = job.size();
        } else if (step == 19 && failures-- > 0) {
          log.restart();
          job.subList(storedSize, job.size()).clear();
          position =
              switch (behaviour) {
                case STARTS_OVER -> 0;
                case GOES_ON -> position;
                case STORES_ITS_POSITION -> storedPosition;
              };
        }
      }
      assertThat(job).as("round %d", round).isEqualTo(IntStream.range(0, RECORDS).boxed().toList());
    }
  }

  @Test
  void aSourceThatStoredItsPositionGetsNoHelpWhenItStartsOver() {
    SourceLog<String> log = new SourceLog<>(false);
    log.add("a", "a");
    log.advance();
    log.checkpoint(true);
    log.restart();

    assertThat(log.add("a", "a")).isTrue();
    assertThat(log.stoodIn()).isFalse();
  }
}
