package shop;

/** An order with its customer's region. */
public record Sale(long id, String region, int amount) {}
