package io.github.flinkverify.spi.observation;

import io.github.flinkverify.Check;
import java.util.List;
import java.util.stream.Stream;

/** Small observations for tests. */
public final class Observations {

  private Observations() {}

  public static Observation of(List<Evidence> evidence, Operator... operators) {
    return new Observation(
        List.of(new Job("job", 100, 0, List.of(operators), evidence)), List.of(), List.of());
  }

  public static Operator operator(String uid, Lateness lateness, StateHistory... states) {
    return new Operator(
        "0",
        "name",
        uid,
        2,
        List.of(),
        100,
        100,
        0,
        lateness,
        List.of(states),
        Stream.of(
                Check.LATE_EVENTS,
                Check.STATE_GROWTH,
                Check.STALLED_WATERMARK,
                Check.UNSTABLE_KEY,
                Check.SERIALIZATION,
                Check.OBJECT_REUSE)
            .map(Check::id)
            .toList());
  }

  public static Operator dropping(long count, Disorder disorder) {
    Lateness.Terms terms = new Lateness.Terms("after their window had closed", "use a side output");
    List<Lateness.Dropped> worst = List.of(new Lateness.Dropped("Order[1]", 5_000, 11_999));
    return operator(
        "sum", new Lateness(9_600, count, true, 0, worst, disorder, List.of(), List.of(), terms));
  }
}
