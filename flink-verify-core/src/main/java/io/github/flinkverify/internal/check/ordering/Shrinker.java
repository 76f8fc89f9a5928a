package io.github.flinkverify.internal.check.ordering;

import io.github.flinkverify.spi.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Reduces a failing list of departures until none can be left out or shortened. */
final class Shrinker {

  private Shrinker() {}

  static List<Condition.Departure> shrink(
      List<Condition.Departure> failing, Predicate<List<Condition.Departure>> fails) {
    List<Condition.Departure> least = failing;
    int chunk = Math.max(1, least.size() / 2);
    while (true) {
      int before = least.size();
      for (int from = 0; from < least.size() && least.size() > 1; ) {
        List<Condition.Departure> fewer = new ArrayList<>(least);
        fewer.subList(from, Math.min(fewer.size(), from + chunk)).clear();
        if (!fewer.isEmpty() && fails.test(fewer)) {
          least = fewer;
        } else {
          from += chunk;
        }
      }
      if (chunk == 1 && least.size() == before) {
        return shorten(least, fails);
      }
      chunk = Math.max(1, chunk / 2);
    }
  }

  private static List<Condition.Departure> shorten(
      List<Condition.Departure> failing, Predicate<List<Condition.Departure>> fails) {
    List<Condition.Departure> least = failing;
    for (int i = 0; i < least.size(); i++) {
      Condition.Departure departure = least.get(i);
      int passes = 0;
      while (least.get(i).distance() - passes > 1) {
        int distance = (least.get(i).distance() + passes) / 2;
        List<Condition.Departure> shorter = new ArrayList<>(least);
        shorter.set(i, new Condition.Departure(departure.kind(), departure.position(), distance));
        if (fails.test(shorter)) {
          least = shorter;
        } else {
          passes = distance;
        }
      }
    }
    return least;
  }
}
