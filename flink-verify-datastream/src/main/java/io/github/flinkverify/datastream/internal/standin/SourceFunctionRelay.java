package io.github.flinkverify.datastream.internal.standin;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import io.github.flinkverify.datastream.internal.flink.SourceFunctions;
import io.github.flinkverify.datastream.internal.flink.States;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@code SourceFunction} on a thread of its own, and passes on what it emits. The job can
 * then be stopped between any two records, and the function is still snapshotted only where it
 * allows it.
 */
public final class SourceFunctionRelay implements InvocationHandler {
  // A function that stores its position is kept in step for a while, to snapshot it in mid-input.
  private static final int IN_STEP_UNTIL = 2_000;
  private static final int MOST_AHEAD = 1_024;

  /** One call on the source's context. */
  public record Emission(Method method, List<@Nullable Object> arguments) {}

  private final Object operator;
  private final Object function;
  private final SourceLog<Emission> log;
  private final TypeSerializer<Object> serializer;
  private final Object taskLock;
  private final Object functionLock = new Object();
  private final BooleanSupplier isRestorePoint;
  private boolean callWaiting;
  private boolean returned;
  private volatile boolean cancelled;
  private @Nullable Throwable failure;

  private SourceFunctionRelay(
      Object operator,
      SourceLog<Emission> log,
      TypeSerializer<Object> serializer,
      Object taskLock,
      BooleanSupplier isRestorePoint) {
    this.operator = operator;
    this.function = SourceFunctions.of(operator);
    this.log = log;
    this.serializer = serializer;
    this.taskLock = taskLock;
    this.isRestorePoint = isRestorePoint;
  }

  /**
   * Puts a relay between an open operator and its function.
   *
   * @param isRestorePoint whether the checkpoint that is being taken is one to go back to
   */
  public static void install(
      Object operator,
      SourceLog<Emission> log,
      TypeSerializer<Object> serializer,
      Object taskLock,
      BooleanSupplier isRestorePoint) {
    SourceFunctions.intercept(
        operator, new SourceFunctionRelay(operator, log, serializer, taskLock, isRestorePoint));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    switch (method.getName()) {
      case "run" -> relay(method, requireNonNull(arguments)[0]);
      case "cancel" -> {
        cancelled = true;
        signal(() -> {});
        Forwarding.invoke(method, function, arguments);
      }
      case "snapshotState", "notifyCheckpointComplete", "notifyCheckpointAborted" -> {
        return betweenRecords(method, arguments);
      }
      default -> {
        return Forwarding.invoke(method, function, arguments);
      }
    }
    return null;
  }

  private @Nullable Object betweenRecords(Method method, Object @Nullable [] arguments)
      throws Throwable {
    signal(() -> callWaiting = true);
    try {
      synchronized (functionLock) {
        Object result = Forwarding.invoke(method, function, arguments);
        if (method.getName().equals("snapshotState") && isRestorePoint.getAsBoolean()) {
          log.checkpoint(
              result instanceof List<?> list
                  ? !list.isEmpty()
                  : States.listStates(operator).values().stream()
                      .anyMatch(state -> state.get().iterator().hasNext()));
        }
        return result;
      }
    } finally {
      signal(() -> callWaiting = false);
    }
  }

  private void relay(Method run, Object context) throws Throwable {
    TypeSerializer<Object> copier = serializer.duplicate();
    Thread producer = new Thread(() -> produce(run), Thread.currentThread().getName());
    producer.setDaemon(true);
    producer.start();
    try {
      for (Emission next = awaitNext(); next != null; next = awaitNext()) {
        synchronized (taskLock) {
          Forwarding.invoke(next.method(), context, copied(next, copier).arguments().toArray());
          log.advance();
        }
        signal(() -> {});
      }
      producer.join();
    } catch (Throwable e) {
      cancelled = true;
      producer.interrupt();
      // Flink closes the function next, which must not happen while it runs.
      producer.join();
      throw e;
    }
    if (failure != null) {
      throw failure;
    }
  }

  private synchronized @Nullable Emission awaitNext() throws InterruptedException {
    while (log.backlog() == 0 && !returned) {
      wait();
    }
    return cancelled && returned ? null : log.next();
  }

  private void produce(Method run) {
    try {
      Forwarding.invoke(run, function, new Object[] {SourceFunctions.context(this::onContext)});
    } catch (Throwable e) {
      failure = e;
    } finally {
      signal(() -> returned = true);
    }
  }

  private @Nullable Object onContext(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getDeclaringClass() == Object.class) {
      return Forwarding.invoke(method, this, arguments);
    }
    if (method.getName().equals("getCheckpointLock")) {
      if (!Thread.holdsLock(functionLock)) {
        // Or the function would take its lock again before the waiting call has woken.
        pause(() -> callWaiting);
      }
      return functionLock;
    }
    if (cancelled) {
      throw new CancelTaskException();
    }
    if (!method.getName().equals("close")) {
      synchronized (serializer) {
        Emission emission =
            copied(
                new Emission(method, arguments == null ? List.of() : Arrays.asList(arguments)),
                serializer);
        log.add(emission, isRecord(method) ? emission.arguments().get(0) : null);
      }
      int ahead =
          function instanceof CheckpointedFunction && log.size() < IN_STEP_UNTIL ? 0 : MOST_AHEAD;
      pause(() -> log.backlog() > ahead && !(callWaiting && Thread.holdsLock(functionLock)));
    }
    return null;
  }

  private synchronized void pause(BooleanSupplier needed) {
    notifyAll();
    try {
      while (!cancelled && needed.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void signal(Runnable change) {
    change.run();
    notifyAll();
  }

  // The source, and then the job, may change a record that it has handed on.
  private static Emission copied(Emission emission, TypeSerializer<Object> copier) {
    List<@Nullable Object> copy = new ArrayList<>(emission.arguments());
    if (isRecord(emission.method()) && copy.get(0) != null) {
      copy.set(0, copier.copy(copy.get(0)));
    }
    return new Emission(emission.method(), copy);
  }

  private static boolean isRecord(Method method) {
    return method.getName().startsWith("collect");
  }
}
