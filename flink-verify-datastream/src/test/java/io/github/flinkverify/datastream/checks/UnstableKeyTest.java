package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys whose hash does, or does not, depend on the JVM. */
class UnstableKeyTest {

  @ParameterizedTest
  @CsvSource({
    "enumInATuple, from one JVM to the next",
    "randomKey, between two calls",
    "behindAChangelog, from one JVM to the next"
  })
  void aHashThatMovesIsAnError(String job, String cause) {
    assertThat(Launched.standard(Jobs.class, job).error(Check.UNSTABLE_KEY).message())
        .contains(cause);
  }

  @Test
  void aKeyThatHashesItsEnumByNamePasses() {
    Launched.standard(Jobs.class, "soundEnumHashedByName").clean(Check.UNSTABLE_KEY);
  }

  static class Jobs {

    @PipelineTest
    void enumInATuple() throws Exception {
      KeySelector<Event, Tuple2<String, List<DayOfWeek>>> key =
          event -> Tuple2.of(event.key(), List.of(DayOfWeek.MONDAY));
      assertEquals(
          8,
          total(
              env()
                  .fromData(steady(8, 2))
                  .keyBy(key, Types.TUPLE(Types.STRING, Types.LIST(Types.ENUM(DayOfWeek.class))))
                  .map(event -> event)));
    }

    @PipelineTest
    void soundEnumHashedByName() throws Exception {
      assertEquals(
          8,
          total(
              env()
                  .fromData(steady(8, 2))
                  .keyBy(event -> new ByName(event.key(), DayOfWeek.MONDAY))
                  .map(event -> event)));
    }

    @PipelineTest
    void randomKey() throws Exception {
      assertEquals(
          8,
          total(
              env()
                  .fromData(steady(8, 2))
                  .keyBy(event -> UUID.randomUUID().toString())
                  .map(event -> event)));
    }

    /** It holds an enum, and leaves the enum's own hash out. */
    public record ByName(String shop, DayOfWeek day) {
      @Override
      public boolean equals(Object other) {
        return other instanceof ByName key && key.shop.equals(shop) && key.day == day;
      }

      @Override
      public int hashCode() {
        return Objects.hash(shop, day.name());
      }
    }

    /** Its hash takes in that of the enum. */
    public record ByIdentity(String shop, DayOfWeek day) {}

    @PipelineTest
    void behindAChangelog() throws Exception {
      assertEquals(
          8,
          total(
              env("state.changelog.enabled", "true")
                  .fromData(steady(8, 2))
                  .keyBy(event -> new ByIdentity(event.key(), DayOfWeek.MONDAY))
                  .map(event -> event)));
    }
  }
}
