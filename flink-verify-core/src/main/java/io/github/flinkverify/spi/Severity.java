package io.github.flinkverify.spi;

/** Whether a finding fails its test. */
public enum Severity {
  ERROR,
  WARNING
}
