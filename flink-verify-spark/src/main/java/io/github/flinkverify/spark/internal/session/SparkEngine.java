package io.github.flinkverify.spark.internal.session;

import io.github.flinkverify.spi.Engine;
import io.github.flinkverify.spi.Run;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Runs pipeline tests on one local Spark session. It loads without Spark, to say that. */
public final class SparkEngine implements Engine {

  private static final String MISSING =
      """
      flink-verify-spark needs Spark SQL 3.5 or later on the test classpath. Add your version:
      <dependency>
        <groupId>org.apache.spark</groupId>
        <artifactId>spark-sql_${scala.binary.version}</artifactId>
        <version>${spark.version}</version>
        <scope>provided</scope>
      </dependency>\
      """;

  // A run changes the session's settings, so tests that run at once take turns.
  private final Semaphore turn = new Semaphore(1, true);
  private @Nullable SharedSession shared;

  @Override
  public void warmUp(Settings settings) {
    shared(settings).session();
  }

  @Override
  public Run open(RunRequest request) {
    turn.acquireUninterruptibly();
    try {
      return new SparkRun(request, shared(request.settings()), turn::release);
    } catch (RuntimeException | Error e) {
      turn.release();
      throw e;
    }
  }

  @Override
  public synchronized void shutDown() {
    if (shared != null) {
      shared.close();
      shared = null;
    }
  }

  private synchronized SharedSession shared(Settings settings) {
    if (shared == null) {
      // This class came with Spark 3.5.
      String marker = "org/apache/spark/sql/catalyst/util/SparkDateTimeUtils.class";
      if (getClass().getClassLoader().getResource(marker) == null) {
        throw new SetupException(MISSING);
      }
      shared = new SharedSession(settings);
    }
    return shared;
  }
}
