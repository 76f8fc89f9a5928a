package io.github.flinkverify.internal.check.serialization;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Types that do not survive being written and read back, or do so only through a fallback. */
public final class Serialization implements Checker {

  @Override
  public String id() {
    return Check.SERIALIZATION.id();
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    return Result.ofOperators(id(), run, in(run));
  }

  /** One finding for each type, at the first place that shows its worst. */
  public static List<Finding> in(Observation run) {
    Stream<Evidence.TypeUse> worstFirst =
        run.evidence(Evidence.TypeUse.class).stream()
            .filter(use -> use.roundTrip() != Evidence.RoundTrip.ALTERED)
            .sorted(comparing(Evidence.TypeUse::roundTrip).reversed());
    return Finding.firstOfEach(worstFirst, Evidence.TypeUse::type, Serialization::finding);
  }

  /**
   * The type to blame for a run that failed, if there is one.
   *
   * @param stored whether the run read state back, as against passing records between tasks
   */
  public static Optional<Finding> behind(Observation failed, boolean stored) {
    return failed.evidence(Evidence.TypeUse.class).stream()
        .filter(
            use ->
                use.roundTrip() == Evidence.RoundTrip.BROKEN
                    || (use.roundTrip() == Evidence.RoundTrip.ALTERED
                        && (use.state() != null) == stored))
        .max(comparing(Evidence.TypeUse::roundTrip))
        .map(Serialization::finding);
  }

  private static Finding finding(Evidence.TypeUse use) {
    String subject =
        use.type()
            + (use.state() == null ? ", its output," : ", in state \"" + use.state() + "\",");
    boolean works = use.roundTrip() == Evidence.RoundTrip.GENERIC;
    String message =
        (works
                ? subject
                    + " falls back to Kryo, which is slow and cannot follow a change to the class."
                : subject + " does not survive being written and read back.")
            + (use.detail().isEmpty() ? "" : "\n" + use.detail())
            + "\nFix: make it a record or POJO whose fields Flink has serializers for, with nothing"
            + " transient that matters, or give it type information of its own.";
    return new Finding(
        Check.SERIALIZATION, works ? Severity.WARNING : Severity.ERROR, use.operator(), 1, message);
  }
}
