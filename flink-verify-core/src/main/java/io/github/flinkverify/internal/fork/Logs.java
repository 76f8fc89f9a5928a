package io.github.flinkverify.internal.fork;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Sends the engines' Log4j output to standard error, which Maven keeps in a file, unless the
 * project has configured Log4j for its tests.
 */
final class Logs {

  private static final String CONFIGURATION_FILE = "log4j2.configurationFile";
  private static final List<String> FORMATS = List.of("properties", "yaml", "yml", "json", "xml");

  private Logs() {}

  static void configure(String level, Path testClasses, ClassLoader loader) throws IOException {
    if (Stream.of(CONFIGURATION_FILE, "log4j.configurationFile", "log4j.configuration")
            .anyMatch(name -> System.getProperty(name) != null)
        || System.getenv("LOG4J_CONFIGURATION_FILE") != null) {
      return;
    }
    // Named outright, since Flink's test jars have a log4j2-test.properties that turns logging off.
    Optional<String> own = ownConfiguration(testClasses, loader);
    if (own.isPresent()) {
      System.setProperty(CONFIGURATION_FILE, own.get());
    } else if (loader.getResource("org/apache/spark/SparkContext.class") != null
        || inspectsLogs(testClasses)) {
      Path file = Files.createTempFile("log4j2", ".properties");
      Files.writeString(
          file,
          "rootLogger.level = "
              + level
              + """

              rootLogger.appenderRef.log.ref = log
              appender.log.type = Console
              appender.log.name = log
              appender.log.target = SYSTEM_ERR
              appender.log.layout.type = PatternLayout
              appender.log.layout.pattern = %d{HH:mm:ss.SSS} %p %c %m%n
              """);
      System.setProperty(CONFIGURATION_FILE, file.toUri().toString());
    } else {
      useSimpleLogger(level);
    }
  }

  // Log4j's core takes longer to start than a small job takes to run.
  private static void useSimpleLogger(String level) {
    System.setProperty(
        "log4j2.loggerContextFactory",
        "org.apache.logging.log4j.simple.SimpleLoggerContextFactory");
    System.setProperty("org.apache.logging.log4j.simplelog.level", level);
    System.setProperty("org.apache.logging.log4j.simplelog.showdatetime", "true");
  }

  private static Optional<String> ownConfiguration(Path testClasses, ClassLoader loader) {
    Stream<String> amongTests =
        Stream.of("log4j2-test.", "log4j2.")
            .flatMap(name -> FORMATS.stream().map(format -> testClasses.resolve(name + format)))
            .filter(Files::exists)
            .map(file -> file.toUri().toString());
    Stream<String> shared =
        FORMATS.stream()
            .flatMap(format -> loader.resources("log4j2-test." + format))
            .map(URL::toString)
            .filter(url -> !url.contains("/org/apache/"));
    return Stream.concat(amongTests, shared).findFirst();
  }

  // Like Spark, a test that asserts on what was logged needs Log4j's core.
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
