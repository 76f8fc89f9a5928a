package io.github.flinkverify.datastream.internal.failure;

import io.github.flinkverify.datastream.internal.flink.HeldRecords;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.InstanceListener;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.channels.FileLock;
import java.nio.channels.ServerSocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Decides what becomes of the user's functions and writers when their deployment ends by our doing.
 */
final class ClosingCode implements InstanceListener {
  private final JobPlan plan;
  private final boolean replays;
  private final Set<OperatorProbe> abandoned = ConcurrentHashMap.newKeySet();
  private volatile Restarts.Ending ending = Restarts.Ending.STOP;

  ClosingCode(JobPlan plan, boolean replays) {
    this.plan = plan;
    this.replays = replays;
  }

  void expect(Restarts.Ending next) {
    ending = next;
  }

  boolean wasAbandoned(OperatorProbe instance) {
    return abandoned.contains(instance);
  }

  @Override
  public void closing(OperatorProbe instance) {
    Node node = instance.node();
    Object code =
        instance.task().deployment().crashed() && !node.isSource()
            ? Operators.userCode(instance.operator())
            : null;
    if (code == null || UserValues.isForeign(code.getClass())) {
      return;
    }
    if (ending == Restarts.Ending.DEATH) {
      // A function with nothing to flush is closed even so, or its threads would stay in this JVM.
      if (plan.isSink(node) || HeldRecords.count(code) > 0) {
        releaseLocks(code);
        Operators.abandonUserCode(instance.operator());
        abandoned.add(instance);
      }
    } else if ((!replays || ending == Restarts.Ending.STOP)
        && plan.isSink(node)
        && hasStoredRecords(instance)) {
      // A sink that promises at least once may write its stored buffer twice, and a plain list
      // would object.
      HeldRecords.forget(code);
    }
  }

  private static boolean hasStoredRecords(OperatorProbe instance) {
    return States.listStates(instance.operator()).values().stream()
        .anyMatch(state -> state.get().iterator().hasNext());
  }

  // The operating system does this much for a process that dies.
  private static void releaseLocks(Object code) {
    for (Object value : UserValues.ownFields(code).values()) {
      try {
        if (value instanceof FileLock lock) {
          lock.acquiredBy().close();
        } else if (value instanceof ServerSocket || value instanceof ServerSocketChannel) {
          ((Closeable) value).close();
        }
      } catch (IOException e) {
        // The restored job then fails to open, which is listed as not run.
      }
    }
  }
}
