package io.github.flinkverify.finding;

/** Whether a finding fails its test. */
public enum Severity {
  ERROR,
  WARNING
}
