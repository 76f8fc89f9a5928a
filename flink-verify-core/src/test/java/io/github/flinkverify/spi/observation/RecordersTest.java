package io.github.flinkverify.spi.observation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RecordersTest {

  @Test
  void worstDelayAndLossesAgreeWithAPlainCountOnRandomStreams() {
    for (long seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      long bound = random.nextInt(50);
      long[] times =
          LongStream.range(0, 1 + random.nextInt(60))
              .map(i -> i * 10 - random.nextInt(80))
              .toArray();
      DisorderRecorder disorder = new DisorderRecorder();
      LatenessRecorder recorder = new LatenessRecorder();
      List<Long> delays = new ArrayList<>();
      long newest = times[0];
      for (int i = 0; i < times.length; i++) {
        delays.add(newest - times[i]);
        if (i > 0) {
          recorder.overrun(newest - bound - 1 - times[i] + 1);
        }
        newest = Math.max(newest, times[i]);
        disorder.event(times[i], () -> "record");
        disorder.watermark(newest - bound - 1);
      }

      Lateness lateness = recorder.lateness(disorder.disorder(), true, new Lateness.Terms("", ""));

      assertThat(lateness.disorder())
          .as("seed " + seed)
          .isEqualTo(new Disorder(Collections.max(delays), bound, null));
      assertThat(lateness.losses())
          .isNotEmpty()
          .allSatisfy(loss ->
              assertThat(loss.events())
                  .isEqualTo(delays.stream().filter(delay -> delay > loss.boundMillis()).count()));
    }
  }

  @Test
  void oneTimestampFarFromTheRestIsAnOutlierInEitherDirection() {
    long day = Duration.ofDays(1).toMillis();

    assertThat(outlier(1_000, 9 * day, 2_000, 3_000))
        .isEqualTo(new Disorder.Outlier("at " + 9 * day, 9 * day, 3_000));
    assertThat(outlier(day, day + 5, 0, day + 9)).isEqualTo(new Disorder.Outlier("at 0", 0, day));
    assertThat(outlier(0, day, 2 * day, 3 * day)).isNull();
  }

  @Test
  void aMillionArrivalsLeaveABoundedTimelineAndTheWorstDrops() {
    LatenessRecorder recorder = new LatenessRecorder();
    for (long i = 0; i < 1_000_000; i++) {
      long behind = i % 1_000;
      recorder.arrived(i - behind, i);
      recorder.dropped(i - behind, i, () -> "behind " + behind);
    }

    Lateness lateness = recorder.lateness(Disorder.UNKNOWN, true, new Lateness.Terms("", ""));

    assertThat(lateness.dropped()).isEqualTo(1_000_000);
    assertThat(lateness.timeline()).hasSizeBetween(400, 800);
    assertThat(lateness.worst()).extracting(Lateness.Dropped::record).containsOnly("behind 999");
  }

  private static Disorder.Outlier outlier(long... times) {
    DisorderRecorder recorder = new DisorderRecorder();
    LongStream.of(times).forEach(time -> recorder.event(time, () -> "at " + time));
    return recorder.disorder().outlier();
  }
}
