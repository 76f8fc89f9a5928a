package io.github.flinkverify.datastream.internal.baseline;

import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.datastream.internal.flink.FlinkVersion;
import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.flink.StoredTypes;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.spi.observation.Evidence;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * How the type of one state differs between a baseline and today's job.
 *
 * @param state its name, or empty for the operator's key
 * @param refusal why its serializers say that they do not fit, or null. Flink's backends have the
 *     last word.
 * @param fields which fields have changed, as sentences
 * @param generic whether any part of it is stored by Kryo
 * @param flink the version that stored it, if that is known
 */
record TypeChange(
    Node operator,
    String state,
    @Nullable String refusal,
    String fields,
    boolean generic,
    @Nullable String flink) {
  static TypeChange of(
      Node operator,
      String state,
      byte[] stored,
      TypeSerializer<Object> today,
      ClassLoader loader,
      @Nullable String flink) {
    boolean generic = !Serializers.genericTypes(today).isEmpty();
    try {
      TypeSerializerSnapshot<Object> old =
          TypeSerializerSnapshot.readVersionedSnapshot(new DataInputDeserializer(stored), loader);
      TypeSerializerSchemaCompatibility<Object> fit = StoredTypes.fit(old, today);
      boolean refused =
          fit.isIncompatible() || (state.isEmpty() && fit.isCompatibleAfterMigration());
      return new TypeChange(
          operator,
          state,
          refused ? "has changed in a way that Flink cannot follow." : null,
          changedFields(StoredTypes.fields(old), StoredTypes.fields(today.snapshotConfiguration())),
          generic,
          flink);
    } catch (IOException | RuntimeException | LinkageError e) {
      return new TypeChange(
          operator, state, "cannot be read by today's classes: " + e, "", generic, flink);
    }
  }

  /** Whether it was stored by Flink 1's Kryo, and is read by Flink 2's. */
  boolean changesKryo() {
    return generic
        && flink != null
        && !FlinkVersion.isAtLeast(flink, "2.0")
        && FlinkVersion.isAtLeast("2.0");
  }

  /** The mismatch for a state that does not restore, given the names of the operator's states. */
  Evidence.Mismatch refused(@Nullable String states) {
    if (changesKryo() && fields.isEmpty()) {
      return otherKryo(state.isEmpty() ? states : state, true);
    }
    return new Evidence.Mismatch(
        operator.label(),
        state.isEmpty() ? states : state,
        true,
        (state.isEmpty() ? "The type of its key " : "Its type ")
            + requireNonNullElse(
                refusal, "has changed in a way that this state backend cannot follow.")
            + fields,
        state.isEmpty()
            ? "keep the key's type as it was."
            : "keep the types of its fields, or move to a state of a new name and fill that from the old one.");
  }

  /** The mismatch for a state that restores under the same keys, with other values. */
  Evidence.Mismatch otherValues() {
    String same = "The keys are the same and the values are not";
    if (!fields.isEmpty()) {
      return new Evidence.Mismatch(
          operator.label(),
          state,
          false,
          same + "." + fields + " Flink matches fields by name, and starts a new one empty.",
          "keep each field's name, or keep the old field and fill the new one from it.");
    }
    if (changesKryo()) {
      return otherKryo(state, false);
    }
    return generic
        ? new Evidence.Mismatch(
            operator.label(),
            state,
            false,
            same + ", as when an enum that Kryo stores by position is reordered.",
            "keep the stored form of the type as it was, and add enum constants at the end.")
        : new Evidence.Mismatch(
            operator.label(),
            state,
            false,
            same + ", though its type is as it was.",
            "keep the meaning of what it stores, or move to a state of a new name.");
  }

  private Evidence.Mismatch otherKryo(@Nullable String states, boolean fatal) {
    return new Evidence.Mismatch(
        operator.label(),
        states,
        fatal,
        (state.isEmpty() ? "Its key" : "It")
            + " was stored by Kryo on Flink "
            + flink
            + ". Flink "
            + FlinkVersion.current()
            + " has Kryo 5 in place of Kryo 2, which stores values in another form.",
        "while still on Flink "
            + flink
            + ", move it to a state whose type Flink has a serializer for, such as a POJO, and store the baseline again.");
  }

  private static String changedFields(Map<String, Class<?>> old, Map<String, Class<?>> today) {
    return sentence(
            old.keySet().stream().filter(name -> !today.containsKey(name)), "is gone", "are gone")
        + sentence(
            today.keySet().stream().filter(name -> !old.containsKey(name)), "is new", "are new")
        + sentence(
            old.keySet().stream()
                .filter(name ->
                    today.containsKey(name) && !Objects.equals(old.get(name), today.get(name))),
            "has another type",
            "have other types");
  }

  private static String sentence(Stream<String> fields, String ofOne, String ofSeveral) {
    List<String> names = fields.map(name -> "\"" + name + "\"").toList();
    return names.isEmpty()
        ? ""
        : (names.size() == 1 ? " The field " : " The fields ")
            + String.join(", ", names)
            + " "
            + (names.size() == 1 ? ofOne : ofSeveral)
            + ".";
  }
}
