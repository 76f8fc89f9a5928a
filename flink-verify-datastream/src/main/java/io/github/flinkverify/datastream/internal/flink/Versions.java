package io.github.flinkverify.datastream.internal.flink;

/**
 * The versions of Flink that have a name: from {@code since}, and up to but without {@code before}.
 */
record Versions(String since, String before) {

  static final Versions ALL = new Versions("0.0", "99.0");

  Versions since(String version) {
    return new Versions(version, before);
  }

  Versions before(String version) {
    return new Versions(since, version);
  }

  boolean includeCurrent() {
    return FlinkVersion.isAtLeast(since) && !FlinkVersion.isAtLeast(before);
  }
}
