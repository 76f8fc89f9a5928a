package io.github.flinkverify.spark.internal.session;

import io.github.flinkverify.spi.Fixture;
import org.apache.spark.sql.SparkSession;

/** Gives the shared session to a test that has a {@code SparkSession} parameter. */
public final class SessionFixture implements Fixture {

  @Override
  public Class<?> type() {
    return SparkSession.class;
  }

  @Override
  public Object create(Scope scope) {
    return scope.run(SparkRun.class).session();
  }
}
