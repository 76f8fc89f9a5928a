package io.github.flinkverify.datastream.internal.cluster;

import io.github.flinkverify.datastream.internal.flink.RocksDbOptions;
import io.github.flinkverify.spi.Settings;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/** The shared cluster's configuration. Options are named as text, since their constants move. */
final class ClusterOptions {

  private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();
  private static final int MANAGED_MEGABYTES_PER_SLOT = 128;

  // Each class that runs at once has a share of the slots and the network memory.
  private static final int MOST_SHARES = 16;

  private ClusterOptions() {}

  /** The size of a page of managed memory. Operators allocate megabytes of it page by page. */
  static int pageSize(Settings settings) {
    return (int)
        Configuration.fromMap(settings.options("flink"))
            .get(TaskManagerOptions.MEMORY_SEGMENT_SIZE)
            .getBytes();
  }

  static MiniClusterConfiguration of(Settings settings, Path scratch) {
    Map<String, String> options = new HashMap<>();
    Stream.of(
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "taskmanager.bind-host",
            "taskmanager.host",
            "rest.bind-address",
            "rest.address")
        .forEach(name -> options.put(name, LOOPBACK));
    options.put("rest.bind-port", "0");
    Stream.of("io.tmp.dirs", "process.working-dir", "web.tmpdir")
        .forEach(name -> options.put(name, scratch.toString()));
    options.put(RocksDbOptions.FOLDER, RocksDbOptions.shortFolder());

    // Small buffers make many channels affordable. All of this memory is zeroed at the start.
    options.put(TaskManagerOptions.MEMORY_SEGMENT_SIZE.key(), "4kb");
    int shares = Math.min(settings.concurrentClasses(), MOST_SHARES);
    int share = Math.max(16, settings.parallelism() * settings.parallelism() / 8);
    String network = Math.max(2, shares) * share + "mb";
    options.put("taskmanager.memory.network.min", network);
    options.put("taskmanager.memory.network.max", network);
    options.put(
        "taskmanager.memory.managed.size",
        shares * settings.slots() * MANAGED_MEGABYTES_PER_SLOT + "mb");
    // Within one JVM nothing needs to go through files or sockets for its size.
    options.put("blob.offload.minsize", Integer.toString(Integer.MAX_VALUE));
    options.put("state.storage.fs.memory-threshold", "1mb");
    // Looking in a job's own jars first costs an exception for each class.
    options.put("classloader.resolve-order", "parent-first");
    options.put("taskmanager.load-balance.mode", "SLOTS");
    // The same, before Flink 1.19.
    options.put("cluster.evenly-spread-out-slots", "true");
    // A breakpoint, or a function that ignores interrupts, must not take the cluster down.
    options.put("heartbeat.timeout", Long.toString(Duration.ofDays(1).toMillis()));
    options.put("task.cancellation.timeout", "0");
    // Closing a job's class loader would break the static fields that outlive the job.
    options.put("classloader.check-leaked-classloader", "false");

    options.putAll(settings.options("flink"));
    return new MiniClusterConfiguration.Builder()
        .setConfiguration(Configuration.fromMap(options))
        .setNumTaskManagers(settings.taskManagers())
        .setNumSlotsPerTaskManager(shares * settings.slots())
        .build();
  }
}
