package io.github.flinkverify.internal.check.unstablekey;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import java.util.List;

/** A key whose hash is not a function of its value. */
public final class UnstableKey implements Checker {

  @Override
  public String id() {
    return Check.UNSTABLE_KEY.id();
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    return Result.ofOperators(id(), run, in(run));
  }

  public static List<Finding> in(Observation run) {
    return Finding.firstOfEach(
        run.evidence(Evidence.ShiftingHash.class).stream(),
        Evidence::operator,
        UnstableKey::finding);
  }

  private static Finding finding(Evidence.ShiftingHash hash) {
    String message =
        "The hash of the key "
            + hash.key()
            + " differs "
            + hash.cause()
            + ".\nThe hash picks the instance that owns a key, so its records and its restored state would part ways.\n"
            + "Fix: build the key from strings and numbers that the record alone decides, such as an enum's name().";
    return new Finding(Check.UNSTABLE_KEY, Severity.ERROR, hash.operator(), 1, message);
  }
}
