package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorSupport;
import io.github.flinkverify.datastream.internal.time.ManualClock;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.List;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Stages on the cluster the departures that only a copy can suggest, and reports that they took
 * effect.
 */
public final class Departures implements OperatorSupport {
  @Override
  public void attach(OperatorProbe probe) {
    JobProbe job = probe.task().job();
    List<Condition.Departure> departures = job.request().condition().departures();
    Node node = probe.node();
    if (departures.contains(Condition.Departure.inRealTime(node.index()))) {
      probe.listen(new RealTime(probe));
    }
    if (node.isSource()
        && departures.contains(Condition.Departure.sourceLast(job.plan().sourceNumber(node)))) {
      job.report(
          new Evidence.Departed(
              node.label(),
              "input "
                  + (job.plan().sourceNumber(node) + 1)
                  + " (\""
                  + node.label()
                  + "\") falls behind all records of the other inputs"));
    }
  }

  /** Moves an operator's clock in step with the timestamps that reach it. */
  private static final class RealTime implements OperatorProbe.RecordListener {
    private final OperatorProbe probe;
    private final ManualClock clock;
    private @Nullable Long clockAtZero;

    RealTime(OperatorProbe probe) {
      this.probe = probe;
      clock = probe.task().clock().takeOver();
    }

    @Override
    public List<Check> serves() {
      return List.of(Check.ORDERING);
    }

    @Override
    public void before(int input, StreamRecord<Object> record) throws Exception {
      if (record.getTimestamp() != Long.MIN_VALUE) {
        clockAtZero = clockAtZero == null ? clock.now() - record.getTimestamp() : clockAtZero;
        advance(record.getTimestamp());
      }
    }

    @Override
    public void beforeWatermark(int input, long watermark) throws Exception {
      if (watermark != Long.MAX_VALUE) {
        advance(watermark);
      }
    }

    private void advance(long eventTime) throws Exception {
      long limit =
          clockAtZero == null ? clock.now() : Math.max(clock.now(), clockAtZero + eventTime);
      for (List<ManualClock.Timer> due = clock.advance(limit);
          !due.isEmpty();
          due = clock.advance(limit)) {
        probe
            .task()
            .job()
            .report(
                new Evidence.Departed(
                    probe.node().label(),
                    "the events come in real time, so the wall-clock timers of \""
                        + probe.node().label()
                        + "\" fire before its watermark gets there"));
        due.forEach(this::fire);
      }
    }

    // What a timer throws is the job's own failure, and not that of a listener.
    private void fire(ManualClock.Timer timer) {
      try {
        timer.fire();
      } catch (Exception e) {
        probe.task().task().handleAsyncException("A processing-time timer failed.", e);
      }
    }
  }
}
