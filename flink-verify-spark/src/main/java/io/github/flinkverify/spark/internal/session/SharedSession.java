package io.github.flinkverify.spark.internal.session;

import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spark.internal.spark.HadoopSettings;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The one local session, and the folder that holds all its files. */
final class SharedSession {

  private final Settings settings;
  private final Path folder;
  private @Nullable SparkSession session;

  SharedSession(Settings settings) {
    this.settings = settings;
    try {
      folder = Files.createTempDirectory("flink-verify-spark");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The session. It is started again if a job's {@code main} has stopped it. */
  synchronized SparkSession session() {
    if (session == null || session.sparkContext().isStopped()) {
      session = start();
      HadoopSettings.forgetOrigins(session.sparkContext().hadoopConfiguration());
    }
    return session;
  }

  /** A new, empty folder. */
  Path newFolder() {
    try {
      return Files.createTempDirectory(folder, "run");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void close() {
    if (session != null) {
      session.stop();
    }
    Folders.tryToDelete(folder);
  }

  private SparkSession start() {
    SparkSession.Builder builder = SparkSession.builder();
    for (Map.Entry<String, String> option : SparkOptions.of(settings, folder).entrySet()) {
      builder.config(option.getKey(), option.getValue());
    }
    try {
      return builder.getOrCreate();
    } catch (IllegalAccessError e) {
      throw new SetupException(
          "Spark cannot start in this JVM. The Maven plugin adds the options that it needs; in an"
              + " IDE or Surefire, add --add-opens java.base/sun.nio.ch=ALL-UNNAMED and"
              + " --add-opens java.base/sun.util.calendar=ALL-UNNAMED.",
          e);
    } catch (Exception e) {
      String advice =
          String.valueOf(e.getMessage()).contains("getSubject")
              ? ". Its Hadoop is too old for this Java. Use hadoop-client-api and hadoop-client-runtime 3.5.0, or choose Java 17 with flink-verify.jvm."
              : "";
      throw new SetupException("Spark cannot start: " + e.getMessage() + advice, e);
    }
  }
}
