package shop;

/** An order as it is placed. */
public record Order(long id, String customer, int amount) {}
