package io.github.flinkverify.internal.check.timezone;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.DefaultsMatter;
import io.github.flinkverify.spi.observation.Observation;

/** Output that depends on the default time zone or locale of the JVM that a task runs in. */
public final class TimeZoneDependence implements Checker {
  @Override
  public String id() {
    return Check.TIME_ZONE.id();
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    return Result.ofTried(
        id(),
        run,
        run.evidence(DefaultsMatter.class).stream().map(TimeZoneDependence::finding).toList(),
        "no copied operator uses a default time zone or locale");
  }

  @Override
  public boolean explainsFailure() {
    return false;
  }

  private static Finding finding(DefaultsMatter change) {
    String message =
        "The output changes on a task manager whose default "
            + change.setting()
            + ".\nHere: "
            + change.usual()
            + "\nThere: "
            + change.changed()
            + "\nFix: name the zone and the locale wherever the code formats, parses or changes case, such as ZoneOffset.UTC and Locale.ROOT.";
    return new Finding(Check.TIME_ZONE, Severity.WARNING, change.operator(), 1, message);
  }
}
