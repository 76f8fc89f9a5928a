package shop;

import java.time.Instant;

/** An order, as the shop's front end reports it. */
public record Order(String id, String region, int amount, Instant placed) {}
