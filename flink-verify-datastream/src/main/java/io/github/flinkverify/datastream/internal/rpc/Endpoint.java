package io.github.flinkverify.datastream.internal.rpc;

import io.github.flinkverify.datastream.internal.flink.Forwarding;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.rpc.FencedRpcEndpoint;
import org.apache.flink.runtime.rpc.MainThreadValidatorUtil;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.rpc.RpcServer;
import org.apache.flink.runtime.rpc.exceptions.EndpointNotStartedException;
import org.apache.flink.runtime.rpc.exceptions.FencingTokenException;
import org.apache.flink.runtime.rpc.exceptions.RecipientUnreachableException;
import org.apache.flink.runtime.rpc.exceptions.RpcException;
import org.apache.flink.util.concurrent.FutureUtils;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs all that is asked of one of the cluster's components, one thing at a time and in order. */
final class Endpoint implements RpcServer {

  private static final Logger LOG = LoggerFactory.getLogger(Endpoint.class);

  private final RpcEndpoint target;
  private final String address;
  private final String host;
  private final Executor pool;
  private final ScheduledExecutorService timer;
  private final MainThreadValidatorUtil mainThread;
  private final Queue<Runnable> mailbox = new ArrayDeque<>();
  private final Set<Future<?>> delayed = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> terminated = new CompletableFuture<>();
  private boolean draining;
  private boolean running;
  private boolean terminating;

  Endpoint(RpcEndpoint target, String host, Executor pool, ScheduledExecutorService timer) {
    this.target = target;
    this.address = target.getEndpointId();
    this.host = host;
    this.pool = pool;
    this.timer = timer;
    mainThread = new MainThreadValidatorUtil(target);
  }

  RpcEndpoint target() {
    return target;
  }

  /** A gateway whose calls, if it has a fencing token, reach only the leader that has the same. */
  Object gateway(List<Class<?>> types, @Nullable Object token) {
    return Forwarding.implement(
        types,
        this,
        target,
        (name, returned, call) -> {
          if (name.equals("getFencingToken")) {
            return token == null ? call.call() : token;
          }
          CompletableFuture<Object> answer = new CompletableFuture<>();
          ask(answer, () -> answer(token, call, answer));
          if (returned == void.class) {
            answer.whenComplete((done, failure) -> logUnlessUndelivered(name, failure));
            return null;
          }
          return returned == CompletableFuture.class ? answer : answer.get();
        });
  }

  @Override
  public void start() {
    post(() -> {
      try {
        running = !terminating;
        target.internalCallOnStart();
      } catch (Throwable failure) {
        end(failure);
      }
    });
  }

  @Override
  public void stop() {
    post(() -> running = false);
  }

  /** Stops the component, which goes on taking calls until it says that it has stopped. */
  void terminate() {
    post(() -> {
      if (!running) {
        end(null);
      } else if (!terminating) {
        terminating = true;
        try {
          target.internalCallOnStop().whenComplete((done, failure) -> post(() -> end(failure)));
        } catch (Throwable failure) {
          end(failure);
        }
      }
    });
  }

  @Override
  public void runAsync(Runnable action) {
    post(() -> {
      if (running) {
        action.run();
      }
    });
  }

  @Override
  public <V> CompletableFuture<V> callAsync(Callable<V> action, Duration timeout) {
    CompletableFuture<V> answer = new CompletableFuture<>();
    ask(answer, () -> answer.complete(action.call()));
    return answer;
  }

  @Override
  public void scheduleRunAsync(Runnable action, long delayMillis) {
    delayed.removeIf(Future::isDone);
    delayed.add(timer.schedule(() -> runAsync(action), delayMillis, TimeUnit.MILLISECONDS));
  }

  @Override
  public CompletableFuture<Void> getTerminationFuture() {
    return terminated;
  }

  @Override
  public String getAddress() {
    return address;
  }

  @Override
  public String getHostname() {
    return host;
  }

  private void answer(
      @Nullable Object token, Callable<@Nullable Object> call, CompletableFuture<Object> answer)
      throws Exception {
    if (token != null
        && target instanceof FencedRpcEndpoint<?> fenced
        && !token.equals(fenced.getFencingToken())) {
      throw new FencingTokenException(address + " has another leader.");
    }
    Object result = call.call();
    if (result instanceof CompletableFuture<?> later) {
      FutureUtils.forward(later.thenApply(Object.class::cast), answer);
    } else {
      answer.complete(result);
    }
  }

  private void ask(CompletableFuture<?> answer, RunnableWithException action) {
    post(() -> {
      try {
        if (!running) {
          throw terminated.isDone()
              ? new RecipientUnreachableException("a caller", address, "a call")
              : new EndpointNotStartedException(address + " has not started.");
        }
        action.run();
      } catch (Throwable failure) {
        answer.completeExceptionally(failure);
      }
    });
  }

  private void end(@Nullable Throwable failure) {
    running = false;
    terminating = true;
    delayed.forEach(task -> task.cancel(false));
    // Whoever waits for this may call the component back, or take long.
    execute(() -> FutureUtils.doForward(null, failure, terminated));
  }

  private void post(Runnable action) {
    synchronized (mailbox) {
      mailbox.add(action);
      if (draining) {
        return;
      }
      draining = true;
    }
    execute(this::drain);
  }

  private void execute(Runnable task) {
    try {
      pool.execute(task);
    } catch (RejectedExecutionException closed) {
      task.run();
    }
  }

  private void drain() {
    for (Runnable action = next(); action != null; action = next()) {
      mainThread.enterMainThread();
      try {
        action.run();
      } catch (Throwable failure) {
        // Leaving the loop would leave the mailbox marked as being drained, with nobody doing so.

        LOG.error("{} failed at a task.", address, failure);
      } finally {
        mainThread.exitMainThread();
      }
    }
  }

  private @Nullable Runnable next() {
    synchronized (mailbox) {
      draining = !mailbox.isEmpty();
      return mailbox.poll();
    }
  }

  private void logUnlessUndelivered(String call, @Nullable Throwable failure) {
    if (failure != null && !(failure instanceof RpcException)) {
      LOG.error("{} failed at {}.", address, call, failure);
    }
  }
}
