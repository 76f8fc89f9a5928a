package io.github.flinkverify.spi.observation;

import java.util.List;

/** Small observations for tests. */
public final class Observations {

  private Observations() {}

  public static Observation of(List<Evidence> evidence, Operator... operators) {
    return new Observation(
        List.of(new Job("job", 100, 0, List.of(operators), evidence)), List.of(), List.of());
  }

  public static Operator operator(String uid, Lateness lateness, StateHistory... states) {
    return new Operator("0", "name", uid, 2, List.of(), 100, 100, 0, lateness, List.of(states));
  }

  public static Operator dropping(long count, Disorder disorder) {
    Lateness.Terms terms = new Lateness.Terms("after their window had closed", "use a side output");
    List<Lateness.Dropped> worst = List.of(new Lateness.Dropped("Order[1]", 5_000, 11_999));
    return operator(
        "sum", new Lateness(9_600, count, true, 0, worst, disorder, List.of(), List.of(), terms));
  }
}
