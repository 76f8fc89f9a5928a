package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.types.RoundTrips;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Tries a sample of what an operator emits, to each of its outputs that some operator reads. */
final class TypeWatch implements OperatorProbe.RecordListener {

  private static final String MAIN = "";

  private final OperatorProbe probe;
  private final Map<String, Optional<Outlet>> outlets = new HashMap<>();

  private static final class Outlet {
    private final RoundTrips trips;
    private final boolean serialized;
    private long records;

    Outlet(RoundTrips trips, boolean serialized) {
      this.trips = trips;
      this.serialized = serialized;
    }
  }

  TypeWatch(OperatorProbe probe) {
    this.probe = probe;
    // A type that falls back to Kryo does so whether or not the test has a record of it.
    outlet(null);
  }

  @Override
  public List<Check> serves() {
    return List.of(Check.SERIALIZATION);
  }

  @Override
  public void before(int input, StreamRecord<Object> record) {}

  @Override
  public void emits(@Nullable OutputTag<?> tag, StreamRecord<Object> record) {
    Outlet outlet = outlet(tag).orElse(null);
    if (outlet == null || record.getValue() == null || !RoundTrips.isSampled(outlet.records++)) {
      return;
    }
    if (outlet.serialized) {
      outlet.trips.write(record.getValue());
    } else if (!probe.task().task().getExecutionConfig().isObjectReuseEnabled()) {
      outlet.trips.copy(record.getValue());
    }
  }

  private Optional<Outlet> outlet(@Nullable OutputTag<?> tag) {
    String id = tag == null ? MAIN : tag.getId();
    Optional<Outlet> known = outlets.get(id);
    if (known == null) {
      known = open(tag, id);
      outlets.put(id, known);
    }
    return known;
  }

  private Optional<Outlet> open(@Nullable OutputTag<?> tag, String id) {
    Node node = probe.node();
    JobProbe job = probe.task().job();
    List<Node> consumers = job.plan().consumers(node);
    TypeSerializer<Object> serializer =
        tag == null
            ? probe.config().getTypeSerializerOut(probe.loader())
            : probe.config().getTypeSerializerSideOut(tag, probe.loader());
    if (serializer == null || consumers.isEmpty()) {
      return Optional.empty();
    }
    boolean serialized =
        tag == null
            ? node.shipsRecords()
            : consumers.stream()
                .anyMatch(
                    next -> !next.vertex().equals(node.vertex()) && id.equals(next.inputTag()));
    return Optional.of(
        new Outlet(new RoundTrips(serializer, node.label(), null, job::report), serialized));
  }
}
