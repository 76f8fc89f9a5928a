package io.github.flinkverify.internal.check.production;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class QuantitiesTest {

  @Test
  void aDelayIsShortOnlyWhereThatIsExact() {
    assertThat(Quantities.exactTime(150_000)).isEqualTo("2.5 min");
    assertThat(Quantities.exactTime(60_001)).isEqualTo("60,001 ms (1m0.001s)");
  }

  @Test
  void everyDelayReadsBackAsItWas() {
    Random random = new Random(1);
    for (int i = 0; i < 5_000; i++) {
      long millis = random.nextInt(2_000) * (long) Math.pow(10, i % 8) + random.nextInt(2);

      String printed = Quantities.exactTime(millis).replaceAll(" \\(.*|ays?$", "");

      assertThat(Quantities.delay("delay", printed)).as(printed).isEqualTo(millis);
    }
  }
}
