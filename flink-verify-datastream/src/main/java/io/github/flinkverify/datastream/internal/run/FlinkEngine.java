package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.cluster.SharedCluster;
import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import io.github.flinkverify.spi.Engine;
import io.github.flinkverify.spi.Run;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Flink, as core sees it. */
public final class FlinkEngine implements Engine {

  private final AtomicBoolean toldOfVersion = new AtomicBoolean();
  private @Nullable SharedCluster cluster;

  @Override
  public void warmUp(Settings settings) {
    cluster().get(settings).join();
  }

  @Override
  public AutoCloseable intercept(Supplier<Settings> settings) {
    cluster();
    return EnvironmentContext.open(settings);
  }

  @Override
  public Run open(RunRequest request) {
    SharedCluster shared = cluster();
    shared.tidy();
    return new FlinkRun(request, () -> shared.get(request.settings()), toldOfVersion);
  }

  @Override
  public synchronized void shutDown() {
    if (cluster != null) {
      cluster.stop();
    }
  }

  // Nothing of Flink's may be loaded before it is known to be there.
  private synchronized SharedCluster cluster() {
    if (cluster == null) {
      FlinkVersion.require();
      cluster = new SharedCluster();
    }
    return cluster;
  }
}
