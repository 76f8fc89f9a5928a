package io.github.flinkverify.report;

import java.util.List;
import java.util.stream.IntStream;

/** One test, with the standing of every check in it. */
record TestChecks(Place place, List<Standing> standings) {

  /** The table of checks, read by test. */
  static List<TestChecks> all(Report report, CheckTable table) {
    List<Place> places = Place.all(report);
    return IntStream.range(0, places.size())
        .mapToObj(at ->
            new TestChecks(
                places.get(at), table.rows().stream().map(row -> row.standings().get(at)).toList()))
        .toList();
  }
}
