package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A test and its id in the page. The id is made of its name, so a link to it holds in later
 * reports.
 */
record Place(String anchor, Report.Test test) {

  /** Every test, in the report's order. */
  static List<Place> all(Report report) {
    Map<String, Integer> namesakes = new HashMap<>();
    List<Place> places = new ArrayList<>();
    for (Report.Test test : report.tests()) {
      String name = URLEncoder.encode(test.className() + "." + test.caseName(), UTF_8);
      int number = namesakes.merge(name, 1, Integer::sum);
      // The encoder leaves no "~", so this cannot be another test's name.
      places.add(new Place("test-" + name + (number == 1 ? "" : "~" + number), test));
    }
    return places;
  }
}
