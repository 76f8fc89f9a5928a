package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.types.KeyStability;
import io.github.flinkverify.datastream.internal.types.RoundTrips;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Tries the keys of a sample of the records that reach a keyed operator. */
final class KeyWatch implements OperatorProbe.RecordListener {

  private final OperatorProbe probe;
  private final List<@Nullable KeySelector<Object, ?>> selectors = new ArrayList<>();
  private final long[] records;

  @SuppressWarnings("unchecked")
  KeyWatch(OperatorProbe probe, StreamConfig config) {
    this.probe = probe;
    records = new long[Math.max(probe.inputs(), config.getInputs(probe.loader()).length)];
    for (int input = 0; input < records.length; input++) {
      selectors.add((KeySelector<Object, ?>) config.getStatePartitioner(input, probe.loader()));
    }
  }

  @Override
  public List<Check> serves() {
    return List.of(Check.UNSTABLE_KEY);
  }

  @Override
  public void before(int input, StreamRecord<Object> record) throws Exception {
    KeySelector<Object, ?> selector = selectors.get(input);
    if (selector == null || !RoundTrips.isSampled(records[input]++)) {
      return;
    }
    JobProbe job = probe.task().job();
    String label = probe.node().label();
    try {
      KeyStability.of(record.getValue(), selector, label, probe.settings()).ifPresent(job::report);
    } catch (ReflectiveOperationException e) {
      job.report(
          Omission.unsupported(
                  Check.UNSTABLE_KEY, "its key cannot be copied: " + Words.rootCause(e))
              .of("for \"" + label + "\""));
    }
  }
}
