package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.spi.observation.Lateness.Arrival;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobViewTest {

  @Test
  void instancesThatRanAtDifferentPacesShareOneRisingWatermark() {
    JobView.Timeline timeline =
        JobView.Timeline.of(
            List.of(
                new Arrival(0, 10, Long.MIN_VALUE, false),
                new Arrival(1, 90, 70, false),
                new Arrival(2, 5, 20, false),
                new Arrival(2, 5, 20, true),
                new Arrival(3, 40, 20, false)));

    assertThat(timeline.arrival()).containsExactly(0L, 1L, 2L, 3L);
    assertThat(timeline.watermark()).containsExactly(null, 20L, 20L, 70L);
    assertThat(timeline.timestamp()).containsExactly(10L, 5L, 40L, 90L);
    assertThat(timeline.dropped()).containsExactly(1);
  }
}
