package io.github.flinkverify.internal.check.ordering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.spi.Condition;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ShrinkerTest {

  @Test
  void itLeavesExactlyTheDeparturesThatTheFailureNeeds() {
    for (long seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<Condition.Departure> all =
          LongStream.range(0, 1 + random.nextInt(40))
              .mapToObj(at -> event(at, 1 + random.nextInt(200)))
              .toList();
      List<Condition.Departure> needed =
          random
              .ints(1 + random.nextInt(3), 0, all.size())
              .distinct()
              .sorted()
              .mapToObj(at -> event(at, 1 + random.nextInt(all.get(at).distance())))
              .toList();

      List<Condition.Departure> least =
          Shrinker.shrink(
              all,
              tried ->
                  needed.stream()
                      .allMatch(need ->
                          tried.stream()
                              .anyMatch(it ->
                                  it.position() == need.position()
                                      && it.distance() >= need.distance())));

      assertThat(least).as("seed " + seed).isEqualTo(needed);
    }
  }

  @Test
  void aScheduleReadsBackAsItWasPrinted() {
    String text = "event@12+3,input@40+1,crash@7+higher";

    assertThat(Schedule.format(Schedule.parse(text, 333), 333)).isEqualTo(text);
    assertThatThrownBy(() -> Schedule.parse("event@x", 9)).hasMessageContaining("\"event@x\"");
  }

  private static Condition.Departure event(long position, int distance) {
    return new Condition.Departure(Condition.Departure.Kind.EVENT, position, distance);
  }
}
