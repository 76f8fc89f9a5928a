package io.github.flinkverify.internal.runner;

/** Runs a test again from the start, on a fresh instance and with its set-up and tear-down. */
public interface RepeatableTest {

  /** Runs it within the trial, and throws what it throws. */
  void run(ActiveRun active) throws Throwable;
}
