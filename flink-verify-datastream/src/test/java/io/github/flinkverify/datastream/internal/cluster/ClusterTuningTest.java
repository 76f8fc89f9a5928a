package io.github.flinkverify.datastream.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.runtime.highavailability.nonha.embedded.HaLeadershipControl;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.RpcServiceSharing;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A tuned cluster still does what tests ask of their own. */
@Timeout(120)
class ClusterTuningTest {
  private static final BlockingQueue<JobID> OPENED = new LinkedBlockingQueue<>();

  @ParameterizedTest
  @EnumSource
  void itKeepsItsOptionsAndAJobOutlivesItsTaskManager(RpcServiceSharing sharing) throws Exception {
    Configuration options =
        Configuration.fromMap(Map.of("slotmanager.requirement-check.delay", "7 ms"));
    try (MiniCluster cluster =
        started(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(options)
                .setRpcServiceSharing(sharing))) {
      JobID job = submit(cluster);
      cluster.terminateTaskManager(0).get();
      cluster.startTaskManager();

      assertThat(OPENED.take()).isEqualTo(job);
      assertThat(cluster.getConfiguration().toMap())
          .containsEntry("slotmanager.requirement-check.delay", "7 ms")
          .containsEntry("slot.request.max-interval", "0");
    }
  }

  @Test
  void aJobOutlivesItsLeader() throws Exception {
    try (MiniCluster cluster =
        started(
            new MiniClusterConfiguration.Builder()
                .setHaServices(MiniCluster.HaServices.WITH_LEADERSHIP_CONTROL))) {
      JobID job = submit(cluster);
      HaLeadershipControl leaders = cluster.getHaLeadershipControl().orElseThrow();
      leaders.revokeJobMasterLeadership(job).get();
      leaders.grantJobMasterLeadership(job).get();

      assertThat(OPENED.take()).isEqualTo(job);
    }
  }

  @Test
  void theSharedClustersSmallBuffersDoNotShrinkThePagesOfManagedMemory() {
    Launched.quick(Jobs.class, "readsThePageSize").passed();
  }

  private static MiniCluster started(MiniClusterConfiguration.Builder setup) throws Exception {
    MiniCluster cluster =
        new MiniCluster(setup.withRandomPorts().setCommonBindAddress("127.0.0.1").build());
    ClusterTuning.start(cluster);
    return cluster;
  }

  /** Starts an endless job, and waits until it has opened. */
  private static JobID submit(MiniCluster cluster) throws Exception {
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(
            Configuration.fromMap(
                Map.of(
                    "restart-strategy.type",
                    "fixed-delay",
                    "restart-strategy.fixed-delay.delay",
                    "0",
                    "restart-strategy.fixed-delay.attempts",
                    "1000")));
    env.setParallelism(1)
        .fromSource(
            new DataGeneratorSource<>(
                i -> i, Long.MAX_VALUE, RateLimiterStrategy.perSecond(10), Types.LONG),
            WatermarkStrategy.noWatermarks(),
            "numbers")
        .map(new Opening());
    JobGraph graph = env.getStreamGraph().getJobGraph();
    OPENED.clear();
    cluster.submitJob(graph).get();
    return OPENED.take();
  }

  private static final class Opening extends RichMapFunction<Long, Long> {
    @Override
    public void open(OpenContext context) {
      OPENED.add(getRuntimeContext().getJobInfo().getJobId());
    }

    @Override
    public Long map(Long number) {
      return number;
    }
  }

  static class Jobs {
    @PipelineTest
    void readsThePageSize() throws Exception {
      assertThat(
              StreamExecutionEnvironment.getExecutionEnvironment()
                  .fromData(0)
                  .transform("page size", Types.INT, new PageSize())
                  .executeAndCollect(1))
          .containsExactly(32 << 10);
    }
  }

  private static final class PageSize extends AbstractStreamOperator<Integer>
      implements OneInputStreamOperator<Integer, Integer> {
    @Override
    public void processElement(StreamRecord<Integer> record) {
      output.collect(
          record.replace(getContainingTask().getEnvironment().getMemoryManager().getPageSize()));
    }
  }
}
