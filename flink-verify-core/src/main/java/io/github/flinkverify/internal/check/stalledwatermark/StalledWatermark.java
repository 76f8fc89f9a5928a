package io.github.flinkverify.internal.check.stalledwatermark;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Checker;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.ObservedTest;
import io.github.flinkverify.spi.Result;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.QuietInput;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.stream.Stream;

/** A silent, open input that holds an event-time operator back while the others move on. */
public final class StalledWatermark implements Checker {

  // An input that has spoken may only be sparse, until its silence is long in events and in time.
  private static final int LONG_SILENCE = 50;
  private static final String IDLENESS =
      "Fix: add withIdleness to its watermark strategy (in SQL, set table.exec.source.idle-timeout)";

  @Override
  public String id() {
    return Check.STALLED_WATERMARK.id();
  }

  @Override
  public Result check(ObservedTest test) {
    Observation run = test.observation();
    List<Finding> stalls = in(run);
    return Result.ofOperators(id(), run, stalls)
        .with(
            Finding.firstOfEach(
                run.evidence(Evidence.NoIdleness.class).stream(),
                Evidence.NoIdleness::input,
                StalledWatermark::finding))
        .with(
            run.evidence(QuietInput.class).stream()
                .filter(quiet ->
                    stalls.stream().noneMatch(it -> quiet.operator().equals(it.operator())))
                .map(StalledWatermark::finding)
                .toList());
  }

  public static List<Finding> in(Observation run) {
    Stream<Evidence.Silence> stalls =
        run.evidence(Evidence.Silence.class).stream().filter(StalledWatermark::holdsBack);
    // Operators come upstream first, and those behind the first one stall only because it does.
    return Stream.concat(
            Finding.firstOfEach(stalls, Evidence.Silence::input, StalledWatermark::finding)
                .stream(),
            run.evidence(Evidence.StuckRequest.class).stream().map(StalledWatermark::finding))
        .toList();
  }

  private static boolean holdsBack(Evidence.Silence silence) {
    if (silence.watermarkElsewhere() < silence.firstTimer()
        || silence.watermarkElsewhere() <= silence.watermark()) {
      return false;
    }
    double heldBack = (double) silence.watermarkElsewhere() - silence.watermark();
    return silence.events() == 0
        || (silence.eventsSince() >= LONG_SILENCE
            && silence.eventsSince() > silence.eventsElsewhere() / 2
            && heldBack > ((double) silence.watermarkElsewhere() - silence.firstTimer()) / 2);
  }

  private static Finding finding(Evidence.Silence silence) {
    String message =
        "The "
            + silence.input()
            + (silence.events() == 0
                ? " was open but emitted nothing"
                : " fell silent after " + Words.count(silence.events(), "event"))
            + ", and has no idleness, so it held this operator's watermark at "
            + Words.time(silence.watermark())
            + ".\nMeanwhile the other inputs emitted "
            + Words.count(silence.eventsSince(), "event")
            + " and reached "
            + Words.time(silence.watermarkElsewhere())
            + ". In production no window or timer would fire until it speaks.\n"
            + IDLENESS
            + ", or assign watermarks once, before the stream is split.";
    return new Finding(Check.STALLED_WATERMARK, Severity.ERROR, silence.operator(), 1, message);
  }

  private static Finding finding(QuietInput quiet) {
    String message =
        "Its "
            + quiet.input()
            + " is far quieter than the other, with "
            + Words.count(quiet.times(), "timestamp")
            + " against "
            + Words.number(quiet.timesElsewhere())
            + ", and has no idleness.\nThe test's inputs end, but in production it stays open. When it stayed silent for "
            + Words.span(quiet.silentMillis())
            + " on a copy of the job, the watermark stood still and "
            + Words.count(quiet.timers(), "timer")
            + " could not fire.\n"
            + IDLENESS
            + ".";
    return new Finding(Check.STALLED_WATERMARK, Severity.WARNING, quiet.operator(), 1, message);
  }

  private static Finding finding(Evidence.StuckRequest request) {
    String message =
        "A request was left open by timeout(), and never completed, after "
            + Words.span(request.timeoutMillis())
            + ". No watermark can pass it, and the job can never end.\n"
            + "Fix: complete the result in timeout(), with a fallback, an empty list or an exception.";
    return new Finding(Check.STALLED_WATERMARK, Severity.ERROR, request.operator(), 1, message);
  }

  private static Finding finding(Evidence.NoIdleness input) {
    String message =
        "It waits for the watermarks of several inputs, and \""
            + input.input()
            + "\" has no idleness. While that input is silent, no window or timer here can fire.\n"
            + IDLENESS
            + ".";
    return new Finding(Check.STALLED_WATERMARK, Severity.WARNING, input.operator(), 1, message);
  }
}
