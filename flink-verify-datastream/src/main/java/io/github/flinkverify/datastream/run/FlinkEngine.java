package io.github.flinkverify.datastream.run;

import io.github.flinkverify.datastream.cluster.FlinkVersion;
import io.github.flinkverify.datastream.cluster.SharedCluster;
import io.github.flinkverify.engine.Engine;
import io.github.flinkverify.engine.Run;
import io.github.flinkverify.engine.RunRequest;
import io.github.flinkverify.engine.Settings;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Flink, as core sees it. */
public final class FlinkEngine implements Engine {

  private @Nullable SharedCluster cluster;

  @Override
  public void warmUp(Settings settings) {
    cluster().get(settings).join();
  }

  @Override
  public AutoCloseable expectRun(Supplier<Settings> settings) {
    cluster();
    return Context.early(settings);
  }

  @Override
  public Run open(RunRequest request) {
    SharedCluster shared = cluster();
    shared.tidy();
    return FlinkRun.open(request, () -> shared.get(request.settings()));
  }

  @Override
  public Run openDetached(RunRequest request) {
    SharedCluster shared = cluster();
    return FlinkRun.openDetached(request, () -> shared.get(request.settings()));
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
