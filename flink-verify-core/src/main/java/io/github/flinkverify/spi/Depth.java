package io.github.flinkverify.spi;

/** How much each test is put through. */
public enum Depth {
  /** One observed run. */
  QUICK,
  /** Also crashes, rescaling and the other state backend. */
  STANDARD,
  /** Also a seeded search of arrival orders and crash points. */
  THOROUGH
}
