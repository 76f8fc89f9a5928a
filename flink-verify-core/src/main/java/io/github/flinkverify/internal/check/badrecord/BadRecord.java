package io.github.flinkverify.internal.check.badrecord;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.FatalMessage;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.SpoiltRecord;
import java.util.List;
import java.util.stream.Stream;

/** What one bad message does to the good ones after it. */
public final class BadRecord implements Checker {
  @Override
  public String id() {
    return Check.BAD_RECORD.id();
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    return Result.ofTried(
        id(),
        run,
        Stream.concat(
                run.evidence(SpoiltRecord.class).stream().map(BadRecord::finding),
                run.evidence(FatalMessage.class).stream().map(BadRecord::finding))
            .toList(),
        "no copied operator can skip a message that it has begun to read");
  }

  // The damaged record is ours, so it is not why the test's own assertions failed.
  @Override
  public boolean explainsFailure() {
    return false;
  }

  private static Finding finding(SpoiltRecord spoilt) {
    String message =
        "A damaged record is skipped, and a good one after it comes out wrong.\nDamaged: "
            + spoilt.damaged()
            + "\nGood: "
            + spoilt.good()
            + "\nFor that, a copy of the operator emits "
            + list(spoilt.emitted())
            + " in place of "
            + list(spoilt.expected())
            + ".\nFix: when a record fails, reset each buffer and decoder that has seen it, and change state only once it has been read whole.";
    return new Finding(Check.BAD_RECORD, Severity.ERROR, spoilt.operator(), 1, message);
  }

  private static Finding finding(FatalMessage fatal) {
    String message =
        fatal.deserializer()
            + " throws at "
            + fatal.message()
            + ". Each restart would read that message again, so the job would never get past it.\nFailure: "
            + fatal.thrown().describe()
            + "\nFix: have the deserializer skip a message that it cannot read, or emit it as a record that the job sets aside.";
    return new Finding(Check.BAD_RECORD, Severity.WARNING, fatal.operator(), 1, message);
  }

  private static String list(List<String> records) {
    return records.isEmpty() ? "nothing" : String.join(" and ", records);
  }
}
