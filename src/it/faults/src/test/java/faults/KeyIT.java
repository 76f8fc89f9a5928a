package faults;

import static faults.Streams.env;
import static faults.Streams.steady;
import static faults.Streams.total;
import static org.junit.jupiter.api.Assertions.assertEquals;

import faults.Streams.Event;
import io.github.flinkverify.PipelineTest;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;

/** Keys whose hash does, or does not, depend on the JVM. */
class KeyIT {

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
}
