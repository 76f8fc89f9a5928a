package io.github.flinkverify.internal.check.serialization;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.code.JobCode;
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
    return Result.ofOperators(id(), run, in(run, new JobCode(test.declaration().testClass(), run)));
  }

  /** One finding for each type, at the first place that shows its worst. */
  public static List<Finding> in(Observation run, JobCode code) {
    Stream<Evidence.TypeUse> worstFirst =
        run.evidence(Evidence.TypeUse.class).stream()
            .filter(use -> use.roundTrip() != Evidence.RoundTrip.ALTERED)
            .filter(use -> use.roundTrip() == Evidence.RoundTrip.BROKEN || !isTheTests(use, code))
            .sorted(
                comparing(Evidence.TypeUse::roundTrip)
                    .reversed()
                    .thenComparing(use -> code.isFixture(use.operator())));
    return Finding.firstOfEach(worstFirst, Evidence.TypeUse::type, Serialization::finding);
  }

  /**
   * The type to blame for a run that failed, if there is one.
   *
   * @param stored whether the run read state back, as against passing records between tasks
   */
  public static Optional<Finding> behind(Observation failed, boolean stored) {
    return failed.evidence(Evidence.TypeUse.class).stream()
        .filter(use ->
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
            + "\nFix: "
            + fix(use.type());
    return new Finding(
        Check.SERIALIZATION, works ? Severity.WARNING : Severity.ERROR, use.operator(), 1, message);
  }

  // One of the job's types is as slow from a real source as from the test's.
  private static boolean isTheTests(Evidence.TypeUse use, JobCode code) {
    return code.isFixtureClass(use.type())
        || (isTheJdks(use.type()) && code.isFixture(use.operator()));
  }

  private static boolean isTheJdks(String type) {
    return type.startsWith("java.");
  }

  private static String fix(String type) {
    if (!isTheJdks(type)) {
      return "make it a record or POJO whose fields Flink has serializers for, with nothing transient that matters, or give it type information of its own.";
    }
    if (type.matches("java\\.util\\..*(List|Map|Set|Queue|Deque|Collection)")) {
      return "hold an array in its place, or declare it with Types.LIST or Types.MAP: in returns(), in the state's descriptor, or through @TypeInfo on the field.";
    }
    return switch (type) {
      case "java.time.ZonedDateTime", "java.time.OffsetDateTime" ->
          "hold an Instant in its place, with the zone as a String if it matters.";
      case "java.time.Duration" -> "hold its milliseconds in a long.";
      case "java.util.UUID", "java.time.ZoneId" -> "hold it as a String.";
      case "java.util.Optional" -> "hold the value itself, in a field that may be null.";
      case "java.lang.Object" -> "declare the real type, with returns() where Flink cannot see it.";
      default ->
          "hold its content in types that Flink has serializers for, or give it type information of its own.";
    };
  }
}
