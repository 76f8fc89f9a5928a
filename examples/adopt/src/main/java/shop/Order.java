package shop;

/** An order, placed at a time in milliseconds. */
public record Order(String region, long amount, long time) {}
