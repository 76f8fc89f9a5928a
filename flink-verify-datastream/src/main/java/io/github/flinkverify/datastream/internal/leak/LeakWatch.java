package io.github.flinkverify.datastream.internal.leak;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.JdkThreads;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.InstanceListener;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Finds what each of a function's closed instances has left open. What they share is no leak. */
public final class LeakWatch implements InstanceListener {
  // How long a thread that is neither idle for good nor gone is watched. Then it is not known.
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final long LOOK_AGAIN_MILLIS = 5;

  private final JobProbe job;
  private final Predicate<OperatorProbe> abandoned;
  private final Map<OperatorProbe, Object> code = new ConcurrentHashMap<>();

  /** A watch on a job that has not started, which passes over instances that were never closed. */
  public LeakWatch(JobProbe job, Predicate<OperatorProbe> abandoned) {
    this.job = job;
    this.abandoned = abandoned;
  }

  @Override
  public void making(OperatorProbe instance) {
    if (instance.node().runsUsersCode()) {
      ThreadOrigins.ALL.follow(instance.task());
    }
  }

  @Override
  public void opened(OperatorProbe instance) {
    if (instance.node().runsUsersCode()) {

      code.put(
          instance,
          instance.node().isSource()
              ? instance.origin().sourceCode()
              : Operators.code(instance.operator()));
    }
  }

  /** Reports on a job whose tasks have ended. */
  public void report() {
    int restarts = job.deployments().size() - 1;
    if (!JdkThreads.areOpen()) {
      job.report(
          Omission.unsupported(
              Check.RESOURCE_LEAK,
              "the JVM lacks --add-opens for java.lang, java.util or java.util.concurrent"));
    } else if (restarts > 0) {
      try {
        Map<Thread, ThreadOrigins.Origin> threads =
            code.isEmpty() ? Map.of() : ThreadOrigins.ALL.live();
        List<Node> users = job.plan().nodes().stream().filter(Node::runsUsersCode).toList();
        for (Node node : users) {
          report(node, threads);
        }
        job.report(
            new Evidence.Applied(
                "",
                Check.RESOURCE_LEAK.id(),
                "",
                Words.count(users.size(), "function")
                    + " of the job's own, over "
                    + Words.count(restarts, "restart")));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } catch (RuntimeException | SQLException e) {
        job.report(Omission.ownFailure(Check.RESOURCE_LEAK.id(), e));
      }
    }
  }

  private void report(Node node, Map<Thread, ThreadOrigins.Origin> threads)
      throws InterruptedException, SQLException {
    IdentityHashMap<Object, Set<Deployment>> holders = new IdentityHashMap<>();
    Set<Deployment> unclosed = new HashSet<>();
    String function = node.name();
    for (OperatorProbe instance : job.instances(node).stream().filter(code::containsKey).toList()) {
      Object own = requireNonNull(code.get(instance));
      function = own.getClass().getName();
      Set<Object> open = OpenResources.heldBy(own);
      for (Map.Entry<Thread, ThreadOrigins.Origin> thread : threads.entrySet()) {
        Object owner = JdkThreads.owner(thread.getKey());
        if (started(instance, own, thread.getValue()) && OpenResources.isOpen(owner)) {
          open.add(owner);
        }
      }
      open.forEach(resource ->
          holders
              .computeIfAbsent(resource, any -> new HashSet<>())
              .add(instance.task().deployment()));
      if (abandoned.test(instance)) {
        unclosed.add(instance.task().deployment());
      }
    }
    holders.values().removeIf(by -> by.size() > 1 || unclosed.containsAll(by));
    for (Map.Entry<String, List<Object>> kind :
        holders.keySet().stream().collect(groupingBy(OpenResources::describe)).entrySet()) {
      List<Object> left = new ArrayList<>(kind.getValue());
      boolean certain = deployments(left, holders) < 2 || awaitSettled(left);
      int closed = deployments(left, holders);
      // A small input reaches few of the instances, and one used pool speaks for the others.
      if (closed >= 2 && !left.stream().allMatch(OpenResources::isUnused)) {
        job.report(
            new Evidence.LeftOpen(
                node.label(), function, kind.getKey(), left.size(), closed, certain));
      }
    }
  }

  // A library's threads may belong to a pool that it shares, so only the project's own code counts.
  private static boolean started(OperatorProbe instance, Object own, ThreadOrigins.Origin origin) {
    return instance.task().equals(origin.task().get())
        && Objects.equals(
            origin.callers().get(0).getProtectionDomain().getCodeSource(),
            own.getClass().getProtectionDomain().getCodeSource())
        && origin.callers().stream().anyMatch(caller -> caller.isInstance(own));
  }

  private static int deployments(
      List<Object> resources, IdentityHashMap<Object, Set<Deployment>> holders) {
    return (int)
        resources.stream()
            .flatMap(it -> requireNonNull(holders.get(it)).stream())
            .distinct()
            .count();
  }

  /**
   * Drops the threads that end, and returns whether each of the rest has shown that it will not.
   */
  private static boolean awaitSettled(List<Object> resources) throws InterruptedException {
    Map<Thread, Long> waits = new HashMap<>();
    resources.stream()
        .filter(Thread.class::isInstance)
        .map(Thread.class::cast)
        .forEach(thread -> waits.put(thread, timesWaited(thread)));
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!waits.isEmpty() && System.nanoTime() < deadline) {
      waits.keySet().iterator().next().join(LOOK_AGAIN_MILLIS);
      // One that has woken twice since its function closed has had the chance to notice.
      waits
          .entrySet()
          .removeIf(it ->
              !it.getKey().isAlive()
                  || timesWaited(it.getKey()) >= it.getValue() + 2
                  || (it.getKey().getState() == Thread.State.WAITING
                      && !it.getKey().isInterrupted()));
    }
    resources.removeIf(it -> it instanceof Thread thread && !thread.isAlive());
    return waits.isEmpty();
  }

  @SuppressWarnings("deprecation") // Java 17 has no threadId().
  private static long timesWaited(Thread thread) {
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
    return info == null ? 0 : info.getWaitedCount();
  }
}
