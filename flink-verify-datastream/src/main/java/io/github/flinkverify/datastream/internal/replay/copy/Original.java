package io.github.flinkverify.datastream.internal.replay.copy;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.state.FieldScan;
import java.nio.ByteBuffer;

/**
 * An operator of the observed job that can be copied.
 *
 * @param factory its serialized factory
 * @param log that of its busiest instance
 */
public record Original(Node node, ByteBuffer factory, Behaviour behaviour, OperatorLog log) {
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
}
