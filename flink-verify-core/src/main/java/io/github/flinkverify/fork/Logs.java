package io.github.flinkverify.fork;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Sends the engines' Log4j output to standard error, which Maven keeps in a file, unless the
 * project has configured Log4j itself.
 */
final class Logs {

  private static final List<String> CONFIGURATIONS =
      Stream.of("log4j2-test.", "log4j2.")
          .flatMap(
              name ->
                  Stream.of("properties", "xml", "yaml", "yml", "json", "jsn").map(name::concat))
          .toList();

  private Logs() {}

  static void configure(String level, Path testClasses, ClassLoader loader) throws IOException {
    if (isConfigured(loader)) {
      return;
    }
    System.setProperty("log4j2.level", level);
    if (loader.getResource("org/apache/spark/SparkContext.class") != null) {
      // Spark needs Log4j's core, and replaces the default configuration with one at INFO.
      Path file = Files.createTempFile("log4j2", ".properties");
      Files.writeString(
          file,
          """
          rootLogger.level = ${sys:log4j2.level}
          rootLogger.appenderRef.log.ref = log
          appender.log.type = Console
          appender.log.name = log
          appender.log.target = SYSTEM_ERR
          appender.log.layout.type = PatternLayout
          appender.log.layout.pattern = %d{HH:mm:ss.SSS} %p %c %m%n
          """);
      System.setProperty("log4j2.configurationFile", file.toUri().toString());
    } else if (!inspectsLogs(testClasses)) {
      // The core takes longer to start than a small job takes to run.
      System.setProperty(
          "log4j2.loggerContextFactory",
          "org.apache.logging.log4j.simple.SimpleLoggerContextFactory");
      System.setProperty("org.apache.logging.log4j.simplelog.level", level);
      System.setProperty("org.apache.logging.log4j.simplelog.showdatetime", "true");
    }
  }

  private static boolean isConfigured(ClassLoader loader) {
    return System.getProperties().stringPropertyNames().stream()
            .anyMatch(name -> name.startsWith("log4j"))
        || System.getenv("LOG4J_CONFIGURATION_FILE") != null
        || CONFIGURATIONS.stream().anyMatch(name -> loader.getResource(name) != null);
  }

  // A test that asserts on what was logged attaches an appender, which only the core has.
  private static boolean inspectsLogs(Path testClasses) throws IOException {
    try (Stream<Path> files = Files.walk(testClasses)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        String names = Files.readString(file, ISO_8859_1);
        if (names.contains("org/apache/logging/log4j/core/")
            || names.contains("org/apache/flink/testutils/logging/")) {
          return true;
        }
      }
    }
    return false;
  }
}
