package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.KafkaConnector;
import io.github.flinkverify.datastream.internal.flink.OperatorKinds;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.state.StateSampler;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.datastream.internal.types.RoundTrips;
import io.github.flinkverify.spi.observation.TimersPending;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an operator instance's state is sampled, and takes the samples at the right
 * moments.
 */
final class StateWatch implements OperatorProbe.RecordListener {

  private final OperatorProbe probe;
  private final StateSampler sampler;

  private StateWatch(OperatorProbe probe) {
    this.probe = probe;
    JobProbe job = probe.task().job();
    sampler =
        new StateSampler(
            probe.operator(),
            probe.inputs(),
            job.triesTypes()
                ? state ->
                    new RoundTrips(
                        state.serializer(), probe.node().label(), state.name(), job::report)
                : null,
            cause -> probe.examination().failed(serves(), cause));
    if (probe.task().deployment().isRestored()) {
      sampler.sample();
    }
  }

  /** The watch for an operator that has opened, or null if there is nothing to sample. */
  static @Nullable StateWatch of(OperatorProbe probe) {
    JobProbe job = probe.task().job();
    if (!job.samplesState()
        || job.plan().isBatch()
        || probe.node().isSource()
        || holdsOnlyPendingCommits(probe)) {
      return null;
    }
    return States.isReadable(probe.operator()) && StateScan.isStateful(probe.operator())
        ? new StateWatch(probe)
        : null;
  }

  @Override
  public List<Check> serves() {
    return List.of(Check.STATE_GROWTH, Check.SERIALIZATION);
  }

  @Override
  public void before(int input, StreamRecord<Object> record) {
    sampler.beforeRecord(input);
  }

  @Override
  public void after(int input, StreamRecord<Object> record) {
    sampler.afterRecord(input);
  }

  void beforeLastWatermark() {
    Operators.drainStateAccess(probe.operator());
    sampler.beforeLastWatermark();
  }

  void afterLastWatermark() {
    Operators.drainStateAccess(probe.operator());
    sampler.afterLastWatermark();
  }

  void close(boolean crashed) {
    if (crashed) {
      sampler.sample();
    } else if (sampler.finish()) {
      probe.task().job().report(new TimersPending(probe.node().label()));
    }
  }

  StateSampler sampler() {
    return sampler;
  }

  // A connector's list of open transactions grows with checkpoints in flight, and not with events.
  private static boolean holdsOnlyPendingCommits(OperatorProbe probe) {
    return OperatorKinds.isCommitter(probe.operator())
        || KafkaConnector.isSink(Graphs.sink(probe.node().factory()));
  }
}
