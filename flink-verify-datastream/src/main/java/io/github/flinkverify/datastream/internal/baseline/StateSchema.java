package io.github.flinkverify.datastream.internal.baseline;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.pace.InputPosition;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.datastream.internal.state.StateValues;
import io.github.flinkverify.spi.observation.Evidence;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/**
 * The operators and state types of a job at a savepoint. Flink's own errors name neither the
 * operator nor the state that no longer fits, and it drops a renamed state without a word.
 *
 * @param flink the version that stored it, or null if the file does not say
 */
record StateSchema(InputPosition cut, List<Holder> holders, @Nullable String flink) {

  /**
   * One operator.
   *
   * @param types each state's serializer snapshot, and under the empty name the key's
   */
  record Holder(
      String id, String label, int maxParallelism, boolean stateful, Map<String, byte[]> types) {
    @Nullable Node in(JobPlan plan) {
      return plan.nodes().stream()
          .filter(it -> it.operatorId().toHexString().equals(id))
          .findFirst()
          .orElse(null);
    }

    /** The names of its states, as a finding quotes them, or null if it has none. */
    @Nullable String states() {
      String states =
          types.keySet().stream().filter(name -> !name.equals(KEY)).collect(joining("\", \""));
      return states.isEmpty() ? null : states;
    }
  }

  private static final String KEY = "";

  /** The schema of a deployment that is quiet. */
  static StateSchema of(JobPlan plan, Deployment deployment, InputPosition cut) throws IOException {
    List<Holder> holders = new ArrayList<>();
    for (Node node : plan.nodes()) {
      Map<String, byte[]> types = new TreeMap<>();
      for (Map.Entry<String, TypeSerializer<Object>> state :
          serializers(deployment, node).entrySet()) {
        DataOutputSerializer out = new DataOutputSerializer(256);
        TypeSerializerSnapshot.writeVersionedSnapshot(
            out, state.getValue().snapshotConfiguration());
        types.put(state.getKey(), out.getCopyOfBuffer());
      }
      OperatorProbe first = deployment.instances(node).get(0);
      holders.add(
          new Holder(
              node.operatorId().toHexString(),
              node.label(),
              first.task().maxParallelism(),
              types.keySet().stream().anyMatch(name -> !name.equals(KEY))
                  || StateScan.timers(first.operator()) > 0,
              types));
    }
    return new StateSchema(cut, holders, FlinkVersion.current());
  }

  static StateSchema read(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes)));
    in = new DataInputStream(new ByteArrayInputStream(in.readAllBytes()));
    long records = in.readLong();
    Map<String, Long> bySource = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      bySource.put(in.readUTF(), in.readLong());
    }
    List<Holder> holders = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      Holder holder =
          new Holder(in.readUTF(), in.readUTF(), in.readInt(), in.readBoolean(), new TreeMap<>());
      for (int types = in.readInt(); types > 0; types--) {
        holder.types().put(in.readUTF(), in.readNBytes(in.readInt()));
      }
      holders.add(holder);
    }
    return new StateSchema(
        new InputPosition(records, bySource), holders, in.available() > 0 ? in.readUTF() : null);
  }

  // Compressed for the checksum, so that a damaged file is noticed.
  byte[] write() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(bytes))) {
      out.writeLong(cut.records());
      out.writeInt(cut.bySource().size());
      for (Map.Entry<String, Long> source : cut.bySource().entrySet()) {
        out.writeUTF(source.getKey());
        out.writeLong(source.getValue());
      }
      out.writeInt(holders.size());
      for (Holder holder : holders) {
        out.writeUTF(holder.id());
        out.writeUTF(holder.label());
        out.writeInt(holder.maxParallelism());
        out.writeBoolean(holder.stateful());
        out.writeInt(holder.types().size());
        for (Map.Entry<String, byte[]> type : holder.types().entrySet()) {
          out.writeUTF(type.getKey());
          out.writeInt(type.getValue().length);
          out.write(type.getValue());
        }
      }
      if (flink != null) {
        out.writeUTF(flink);
      }
    }
    return bytes.toByteArray();
  }

  /** The operators and states that today's job lacks, when it is quiet at the same cut. */
  List<Evidence.Mismatch> misfits(JobPlan plan, Deployment today) {
    List<Evidence.Mismatch> found = new ArrayList<>();
    for (Holder holder : holders) {
      Node node = holder.in(plan);
      String named = holder.states();
      int maxParallelism = node == null ? 0 : node.vertex().getMaxParallelism();
      if (node == null && holder.stateful()) {
        found.add(
            new Evidence.Mismatch(
                holder.label(),
                named,
                true,
                "No operator of today's job has its uid. Without a uid, any change to the graph can have that effect.",
                "give the operator the uid that it had."));
      } else if (maxParallelism > 0 && maxParallelism != holder.maxParallelism()) {
        found.add(
            new Evidence.Mismatch(
                holder.label(),
                named,
                true,
                "Its maximum parallelism was "
                    + holder.maxParallelism()
                    + ", and is now "
                    + maxParallelism
                    + ".",
                "set it back, since it decides where each key is stored."));
      } else if (node != null) {
        Map<String, TypeSerializer<Object>> serializers = serializers(today, node);
        holder.types().keySet().stream()
            .filter(name -> !serializers.containsKey(name))
            .forEach(name ->
                found.add(
                    name.equals(KEY)
                        ? new Evidence.Mismatch(
                            holder.label(),
                            named,
                            true,
                            "The operator is no longer keyed.",
                            "key it as it was.")
                        : new Evidence.Mismatch(
                            holder.label(),
                            name,
                            false,
                            "Today's job has no state of that name, so nothing reads it.",
                            "keep the state's name.")));
      }
    }
    return found;
  }

  /** How the type of each key and state that today's job still has compares with the stored one. */
  List<TypeChange> typeChanges(JobPlan plan, Deployment today, ClassLoader loader) {
    List<TypeChange> changes = new ArrayList<>();
    for (Holder holder : holders) {
      Node node = holder.in(plan);
      if (node != null) {
        serializers(today, node)
            .forEach((name, serializer) -> {
              byte[] stored = holder.types().get(name);
              if (stored != null) {
                changes.add(TypeChange.of(node, name, stored, serializer, loader, flink));
              }
            });
      }
    }
    return changes;
  }

  /** The names of an operator's stored states, as a finding quotes them. */
  @Nullable String statesOf(Node node) {
    return holders.stream()
        .filter(holder -> holder.id().equals(node.operatorId().toHexString()))
        .findFirst()
        .map(Holder::states)
        .orElse(null);
  }

  private static Map<String, TypeSerializer<Object>> serializers(Deployment deployment, Node node) {
    Map<String, TypeSerializer<Object>> serializers = new TreeMap<>();
    for (OperatorProbe instance : deployment.instances(node)) {
      StateValues.of(instance.operator())
          .forEach(state -> serializers.put(state.name(), state.serializer()));
      if (States.isKeyed(instance.operator())) {
        serializers.put(KEY, States.keySerializer(instance.operator()));
      }
    }
    return serializers;
  }
}
