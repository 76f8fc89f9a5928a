package io.github.flinkverify.datastream.internal.state;

import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.flink.runtime.state.StateSnapshotContextSynchronousImpl;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.jspecify.annotations.Nullable;

/**
 * The collections in a function's fields. Operator state that is filled from them at each
 * checkpoint is empty in a test, so they stand in for it.
 */
final class FieldBuffer {

  // A snapshot can have effects, such as a flush, so it is taken only of a buffer that looks leaky.
  private static final int WORTH_A_SNAPSHOT = 40;

  private final @Nullable CheckpointedFunction function;
  private long elements;
  private boolean shrank;

  FieldBuffer(Object operator) {
    function =
        Operators.userCode(operator) instanceof CheckpointedFunction code
                && !States.listStates(operator).isEmpty()
            ? code
            : null;
  }

  /** How many elements the fields hold now. */
  long count() {
    long count = 0;
    for (Object value : function == null ? List.of() : UserValues.ownFields(function).values()) {
      count +=
          value instanceof Collection<?> list
              ? list.size()
              : value instanceof Map<?, ?> map ? map.size() : 0;
    }
    shrank |= count < elements;
    elements = count;
    return count;
  }

  /**
   * Has the function fill its state, if its fields have only ever grown. Returns whether it did.
   */
  boolean snapshotIfLeaky() throws Exception {
    boolean leaky = count() >= WORTH_A_SNAPSHOT && !shrank;
    if (leaky && function != null) {
      function.snapshotState(
          new StateSnapshotContextSynchronousImpl(Long.MAX_VALUE - 1, System.currentTimeMillis()));
    }
    return leaky;
  }
}
