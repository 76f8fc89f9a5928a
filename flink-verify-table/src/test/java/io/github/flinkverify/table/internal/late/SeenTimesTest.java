package io.github.flinkverify.table.internal.late;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SeenTimesTest {

  @Test
  void theOldestTimesAreForgottenPastTheLimit() {
    SeenTimes seen = new SeenTimes();
    seen.add("first", 1);
    for (int time = 0; time <= SeenTimes.MOST; time++) {
      seen.add("busy", time);
    }
    assertThat(seen.latestUntil("first", 1)).isNull();
    assertThat(seen.between("busy", 0, 2)).containsExactly(1L, 2L);
  }
}
