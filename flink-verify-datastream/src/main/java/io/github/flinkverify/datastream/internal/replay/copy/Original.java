package io.github.flinkverify.datastream.internal.replay.copy;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.UserFields;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.state.FieldScan;
import org.apache.flink.api.common.state.State;

/**
 * An operator of the observed job that can be copied.
 *
 * @param factory its serialized factory
 * @param log that of its busiest instance
 */
@SuppressWarnings("ArrayRecordComponent") // There is one for each operator, so identity will do.
public record Original(Node node, byte[] factory, Behaviour behaviour, OperatorLog log) {
  public String label() {
    return node.label();
  }

  public int index() {
    return node.index();
  }

  public boolean has(Behaviour.Trait trait) {
    return behaviour.has(trait);
  }

  /**
   * Whether it has anywhere to keep anything from one record to the next, in state or in a
   * collection.
   */
  public boolean canKeep() {
    return log.isStateful() || !FieldScan.of(log.probe().operator()).isEmpty();
  }

  /**
   * Whether its function has a field that can change as records come, other than a handle to
   * Flink's state.
   */
  public boolean hasChangingFields() {
    Object code = Operators.code(log.probe().operator());
    return UserFields.ofObject(code).stream()
        .filter(field -> !UserValues.isForeign(field.declaredBy()))
        .anyMatch(field ->
            !(field.value() instanceof State)
                && (!field.isFinal()
                    || !(field.value() == null
                        || field.value() instanceof Number
                        || field.value() instanceof Boolean
                        || field.value() instanceof String
                        || field.value() instanceof Enum)));
  }
}
