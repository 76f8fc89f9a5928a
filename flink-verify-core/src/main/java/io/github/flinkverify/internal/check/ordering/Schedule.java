package io.github.flinkverify.internal.check.ordering;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The crashes and departures of a condition as text, such as {@code event@12+3,input@40+1}. */
final class Schedule {

  private static final Pattern DEPARTURE =
      Pattern.compile("(event|input|source|watermarks)@(\\d{1,18})\\+(\\d{1,9})");
  private static final Pattern CRASH = Pattern.compile("crash@(\\d{1,18})\\+(same|higher|lower)");

  private Schedule() {}

  /** The crash that a schedule means by a position and a parallelism. */
  static Condition.Crash crash(double position, Condition.Rescale rescale) {
    return new Condition.Crash(
        rescale == Condition.Rescale.SAME ? Condition.Crash.Kind.DEATH : Condition.Crash.Kind.STOP,
        position,
        rescale);
  }

  static String format(Condition condition, long input) {
    return Stream.concat(
            condition.departures().stream()
                .map(it -> it.kind() + "@" + it.position() + "+" + it.distance()),
            condition.crashes().stream()
                .map(it -> "crash@" + it.records(input) + "+" + it.rescale()))
        .collect(joining(","))
        .toLowerCase(Locale.ROOT);
  }

  static Condition parse(String text, long input) {
    List<Condition.Departure> departures = new ArrayList<>();
    List<Condition.Crash> crashes = new ArrayList<>();
    for (String item : text.split(",", -1)) {
      Matcher departure = DEPARTURE.matcher(item.strip());
      Matcher crash = CRASH.matcher(item.strip());
      if (departure.matches()) {
        departures.add(
            new Condition.Departure(
                Condition.Departure.Kind.valueOf(departure.group(1).toUpperCase(Locale.ROOT)),
                Long.parseLong(departure.group(2)),
                Integer.parseInt(departure.group(3))));
      } else if (crash.matches()) {
        double position = Double.parseDouble(crash.group(1)) / Math.max(1, input);
        crashes.add(
            crash(position, Condition.Rescale.valueOf(crash.group(2).toUpperCase(Locale.ROOT))));
      } else {
        throw new SetupException(
            "flink-verify.schedule has the item \""
                + item
                + "\", but takes items such as event@12+3, input@40+1 and crash@7+same, as a finding prints them.");
      }
    }
    return Condition.PLAIN.withDepartures(departures).withCrashes(crashes);
  }
}
