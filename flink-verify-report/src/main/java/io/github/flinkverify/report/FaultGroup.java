package io.github.flinkverify.report;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.github.flinkverify.spi.text.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;

/** The faults of one check, worst first. */
record FaultGroup(String check, List<Fault> faults) {

  static List<FaultGroup> of(List<Fault> faults) {
    return faults.stream()
        .collect(groupingBy(fault -> fault.finding().check(), LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .map(entry -> new FaultGroup(entry.getKey(), entry.getValue()))
        .toList();
  }

  /** The worst of each check, then the second of each, so that a short list leaves out no check. */
  static List<Fault> inTurns(List<Fault> faults) {
    record Ranked(int rank, Fault fault) {}
    return of(faults).stream()
        .map(FaultGroup::faults)
        .flatMap(own -> IntStream.range(0, own.size()).mapToObj(at -> new Ranked(at, own.get(at))))
        .sorted(comparingInt(Ranked::rank))
        .map(Ranked::fault)
        .toList();
  }

  /** Such as "3 faults in 5 tests". */
  static String count(List<Fault> faults) {
    long tests =
        faults.stream().flatMap(it -> it.places().stream()).map(Place::anchor).distinct().count();
    return Words.count(faults.size(), "fault") + " in " + Words.count(tests, "test");
  }

  String severity() {
    return worst().finding().severity();
  }

  Fault worst() {
    return faults.getFirst();
  }

  List<Fault> others() {
    return faults.subList(1, faults.size());
  }
}
