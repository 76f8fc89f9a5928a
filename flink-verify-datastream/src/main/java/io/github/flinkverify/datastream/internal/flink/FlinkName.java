package io.github.flinkverify.datastream.internal.flink;

import io.github.flinkverify.spi.SetupException;

/**
 * A name in Flink that the compiler cannot check, since it is private or differs between versions.
 * Each is a constant of a class that {@link FlinkNames} resolves before the first job starts.
 */
interface FlinkName {

  /**
   * Looks it up.
   *
   * @throws SetupException if this version of Flink should have it, and does not
   */
  void resolve();

  static SetupException missing(String what) {
    return new SetupException(
        "This build of Flink "
            + FlinkVersion.current()
            + " is not supported: it has no "
            + what
            + ".");
  }
}
