package io.github.flinkverify.datastream.internal.replay.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrownInputTest {
  private static final long HOUR = 3_600_000;
  private static final Set<Role> ALL_BUT_GUESSES =
      Set.of(Role.TIME, Role.COUNTER, Role.PASSING_ID, Role.LASTING_ID);

  record Order(long orderId, String region, int cents, LocalDateTime placed) {}

  record Payment(long orderId, Instant at) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ord-0098,2026-03-02T23:30:00.250Z,12.50 | ord-0099,2026-03-03T00:30:00.250Z,12.50
          sensor-7;2026-03-02 10:00:00+01:00;21 | sensor-7;2026-03-02 11:00:00+01:00;21
          north,2026-03-02,23:30:00 | north,2026-03-03,00:30:00
          GET /a [02/Mar/2026:10:00:00 +0000] 200 | GET /a [02/Mar/2026:11:00:00 +0000] 200
          press 1772445600 1772445600123 1772445600.5 | press 1772449200 1772449200123 1772449200.5
          {"deviceId":"d-1","order":{"id":41},"seq":7} | {"deviceId":"d-1","order":{"id":42},"seq":8}
          {"receipt":{"no":1001},"by":"req-a1"} | {"receipt":{"no":1002},"by":"req-a2"}
          user=u7 phone=4915112345678901 card=4111111111111111 | user=u8 phone=4915112345678901 card=4111111111111111
          """)
  void textKeepsItsShapeAnHourLater(String line, String later) throws Exception {
    assertThat(grow(line).record(0, new Round(1, HOUR, ALL_BUT_GUESSES))).isEqualTo(later);
  }

  @Test
  void anIdIsFreshInTheSameWayInEveryInput() throws Exception {
    LocalDateTime noon = LocalDateTime.parse("2026-03-02T12:00");
    GrownInput input =
        new GrownInput(
            List.of(
                new GrownInput.Sample("orders", new Order(1, "north", 5, noon), null),
                new GrownInput.Sample("orders", new Order(2, "south", 5, noon), null),
                new GrownInput.Sample("payments", new Payment(2, Instant.EPOCH), null)),
            List.of());
    Round third = new Round(3, HOUR, ALL_BUT_GUESSES);
    assertThat(input.record(1, third)).isEqualTo(new Order(8, "south", 5, noon.plusHours(1)));
    assertThat(input.record(2, third)).isEqualTo(new Payment(8, Instant.ofEpochMilli(HOUR)));
  }

  @Test
  void theFieldThatEventTimeIsWorkedOutFromMovesInItsOwnUnit() throws Exception {
    GrownInput input =
        new GrownInput(
            IntStream.of(1, 2, 5)
                .mapToObj(minute ->
                    new GrownInput.Sample(
                        "", Row.of("a", minute, 9 - minute), 1_000 + minute * 60_000L))
                .toList(),
            List.of());
    assertThat(input.period()).isEqualTo(6 * 60_000);
    assertThat(input.record(2, new Round(1, HOUR, ALL_BUT_GUESSES))).isEqualTo(Row.of("a", 65, 4));
  }

  @Test
  void aColumnOfTextIsNamedByTheRecordThatTheJobMakesOfIt() throws Exception {
    GrownInput input =
        new GrownInput(
            List.of(new GrownInput.Sample("lines", "1234,north", null)),
            List.of(new GrownInput.Sample("parsed", new Payment(1234, Instant.EPOCH), null)));
    assertThat(input.record(0, new Round(1, 0, ALL_BUT_GUESSES))).isEqualTo("1235,north");
    assertThat(input.names(Role::isId, example -> example)).containsExactly("orderId");
  }

  @Test
  void freshIdsNeverRepeatAndDuplicatesStayDuplicates() throws Exception {
    for (long seed = 0; seed < 50; seed++) {
      Random random = new Random(seed);
      boolean uuids = random.nextBoolean();
      List<Object> ids =
          new ArrayList<>(
              Stream.generate(() ->
                      uuids
                          ? (Object) new UUID(random.nextLong(), random.nextLong())
                          : "evt_" + random.nextInt(2_000))
                  .distinct()
                  .limit(4)
                  .toList());
      ids.add(ids.get(0));
      GrownInput input = grow(ids.toArray());
      Set<Object> seen = new HashSet<>();
      for (int number = 0; number < 100; number++) {
        Round round = new Round(number, 0, ALL_BUT_GUESSES);
        for (int i = 0; i < 4; i++) {
          assertThat(seen.add(input.record(i, round))).as("seed " + seed).isTrue();
        }
        assertThat(input.record(4, round)).isEqualTo(input.record(0, round));
      }
    }
  }

  private static GrownInput grow(Object... records) {
    return new GrownInput(
        Stream.of(records).map(record -> new GrownInput.Sample("", record, null)).toList(),
        List.of());
  }
}
