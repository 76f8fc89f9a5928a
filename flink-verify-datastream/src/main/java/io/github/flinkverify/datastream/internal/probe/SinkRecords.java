package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.observation.SinkInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Keeps what reaches a job's sinks, so that two runs can be compared. */
public final class SinkRecords implements InstanceListener {
  private static final int MOST_KEPT = 5_000;

  private final JobProbe job;
  private final Map<OperatorProbe, Received> instances = new ConcurrentHashMap<>();

  SinkRecords(JobProbe job) {
    this.job = job;
  }

  @Override
  public void opened(OperatorProbe instance) {
    if (job.request().settings().depth() != Depth.QUICK
        && job.plan().sinks().contains(instance.node())) {
      Received received = new Received(instance);
      instances.put(instance, received);
      instance.listen(received);
    }
  }

  @Override
  public void snapshotted(OperatorProbe instance, boolean restorePoint) {
    Received received = instances.get(instance);
    if (received != null && restorePoint) {
      received.atCheckpoint = received.count;
    }
  }

  /** What reached each sink of a job whose tasks have ended. */
  public List<SinkInput> inputs() {
    return instances.isEmpty() ? List.of() : job.plan().sinks().stream().map(this::input).toList();
  }

  private SinkInput input(Node sink) {
    Map<Long, SinkInput.Copies> records = new LinkedHashMap<>();
    long count = 0;
    long kept = 0;
    for (OperatorProbe instance : job.instances(sink)) {
      Received received = instances.get(instance);
      if (received != null) {
        long lasting =
            instance.task().deployment().isTakenBack() ? received.atCheckpoint : received.count;
        count += lasting;
        kept += Math.min(lasting, received.records.size());
        received.records.stream()
            .limit(lasting)
            .forEach(record ->
                records.merge(
                    record.digest(),
                    new SinkInput.Copies(record.text(), 1),
                    (earlier, next) -> new SinkInput.Copies(earlier.text(), earlier.count() + 1)));
      }
    }
    return new SinkInput(
        sink.label(),
        count,
        kept == count && count <= MOST_KEPT ? records : null,
        sink.runsUsersCode());
  }

  private record Digested(long digest, String text) {}

  private final class Received implements OperatorProbe.RecordListener {
    private final OperatorProbe instance;
    private final List<Digested> records = new ArrayList<>();
    private long count;
    private long atCheckpoint;

    Received(OperatorProbe instance) {
      this.instance = instance;
    }

    @Override
    public void before(int input, StreamRecord<Object> record) {
      if (count++ == records.size() && records.size() < MOST_KEPT) {
        boolean shown = job.request().condition().has(Condition.Change.EXPLAINING);
        try {
          records.add(
              new Digested(
                  UserValues.digest(record.getValue()),
                  shown ? instance.settings().sample(instance.text().of(record.getValue())) : ""));
        } catch (RuntimeException e) {
          // Then the records are only counted.
        }
      }
    }
  }
}
