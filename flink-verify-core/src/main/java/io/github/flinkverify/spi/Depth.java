package io.github.flinkverify.spi;

/** How much each test is put through. */
public enum Depth {
  /** One observed run. */
  QUICK,
  /** Also copies of the operators on grown input, and reruns under each check's conditions. */
  STANDARD,
  /** Also a seeded search of arrival orders and crash points. */
  THOROUGH
}
