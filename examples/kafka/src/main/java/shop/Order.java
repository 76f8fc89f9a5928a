package shop;

/** An order, which is {@code US,100} in its topic. */
public record Order(String region, long amount) {

  static Order parse(String text) {
    String[] fields = text.split(",", 2);
    return new Order(fields[0], Long.parseLong(fields[1]));
  }

  Order plus(Order other) {
    return new Order(region, amount + other.amount);
  }

  String format() {
    return region + "," + amount;
  }
}
