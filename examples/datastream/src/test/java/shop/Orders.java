package shop;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Orders on one morning. */
final class Orders {

  private Orders() {}

  static Order order(String region, int amount, String time) {
    return new Order(region + "-" + time, region, amount, at(time));
  }

  static Instant at(String time) {
    return LocalTime.parse(time).atDate(LocalDate.of(2026, 3, 2)).toInstant(ZoneOffset.UTC);
  }
}
