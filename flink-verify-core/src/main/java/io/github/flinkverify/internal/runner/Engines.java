package io.github.flinkverify.internal.runner;

import io.github.flinkverify.spi.Engine;
import io.github.flinkverify.spi.Fixture;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** The engines and fixtures on the test classpath. */
public final class Engines {

  private static final List<Engine> ENGINES = load(Engine.class);
  private static final List<Fixture> FIXTURES = load(Fixture.class);

  static {
    // An IDE or Surefire never says that the last test has run.
    Runtime.getRuntime().addShutdownHook(new Thread(Engines::shutDown, "flink-verify-shutdown"));
  }

  private Engines() {}

  /**
   * Every engine.
   *
   * @throws SetupException if there is none
   */
  public static List<Engine> all() {
    if (ENGINES.isEmpty()) {
      throw new SetupException(
          "No engine is on the test classpath. Add io.github.flinkverify:flink-verify-datastream,"
              + " or flink-verify-spark, as a test dependency.");
    }
    return ENGINES;
  }

  /** Has every engine {@linkplain Engine#intercept intercept} jobs, until the result is closed. */
  public static AutoCloseable intercept(Supplier<Settings> settings) {
    List<AutoCloseable> scopes = all().stream().map(engine -> engine.intercept(settings)).toList();
    return () -> {
      for (AutoCloseable scope : scopes) {
        scope.close();
      }
    };
  }

  /** The fixture that supplies a parameter type, if there is one. */
  public static Optional<Fixture> fixture(Class<?> type) {
    return FIXTURES.stream().filter(fixture -> fixture.type() == type).findFirst();
  }

  /** Stops every engine. Calling it again does nothing. */
  public static void shutDown() {
    ENGINES.forEach(Engine::shutDown);
  }

  private static <S> List<S> load(Class<S> service) {
    return ServiceLoader.load(service, Engines.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }
}
