package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** A MiniCluster with nothing of flink-verify in it, on which a test stages a failure by hand. */
final class PlainFlink implements AutoCloseable {
  private static final Semaphore PASSED = new Semaphore(0);

  private final MiniCluster cluster =
      new MiniCluster(
          new MiniClusterConfiguration.Builder()
              .withRandomPorts()
              .setNumSlotsPerTaskManager(3)
              .build());
  private final Path folder;
  private JobID job;

  PlainFlink(Path folder) throws Exception {
    this.folder = folder;
    cluster.start();
  }

  /** In a JVM of its own: runs a writer for eight numbers, perhaps takes a checkpoint, and dies. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    PlainFlink flink = new PlainFlink(folder);
    StreamExecutionEnvironment env = flink.environment(null);
    RowWriter.write(
        counted(Numbers.in(env, Numbers.Flaw.NONE)),
        folder.resolve("rows"),
        RowWriter.Flaw.valueOf(arguments[1]));
    flink.startUpTo(env, 8);
    if (Boolean.parseBoolean(arguments[2])) {
      Files.writeString(folder.resolve("checkpoint"), flink.checkpoint());
    }
    Runtime.getRuntime().halt(0);
  }

  /**
   * An environment whose job restarts at once, takes checkpoints only when asked, and may start
   * from one.
   */
  StreamExecutionEnvironment environment(String restoreFrom) {
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "restart-strategy.type",
                "fixed-delay",
                "restart-strategy.fixed-delay.delay",
                "0",
                "execution.checkpointing.dir",
                folder.resolve("checkpoints").toUri().toString(),
                "execution.checkpointing.tolerable-failed-checkpoints",
                "1",
                "execution.checkpointing.externalized-checkpoint-retention",
                "RETAIN_ON_CANCELLATION"));
    if (restoreFrom != null) {
      options.put("execution.state-recovery.path", restoreFrom);
    }
    return new StreamExecutionEnvironment(Configuration.fromMap(options)).setParallelism(2);
  }

  /** Counts each number once the rest of its chain has had it. */
  static DataStream<Long> counted(DataStream<Long> numbers) {
    return numbers
        .flatMap(
            (Long number, Collector<Long> out) -> {
              out.collect(number);
              PASSED.release();
            },
            Types.LONG)
        .uid("counted")
        .setParallelism(1);
  }

  /** Starts a job, and returns when it has had some numbers. */
  void startUpTo(StreamExecutionEnvironment env, int count) throws Exception {
    PASSED.drainPermits();
    Numbers.upTo(count);
    job = cluster.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
    await(count);
  }

  void await(int more) throws InterruptedException {
    assertThat(PASSED.tryAcquire(more, 60, TimeUnit.SECONDS)).isTrue();
  }

  String checkpoint() throws Exception {
    org.apache.flink.runtime.testutils.CommonTestUtils.waitForAllTaskRunning(cluster, job, false);
    return cluster.triggerCheckpoint(job).get();
  }

  String stop() throws Exception {
    org.apache.flink.runtime.testutils.CommonTestUtils.waitForAllTaskRunning(cluster, job, false);
    return cluster
        .stopWithSavepoint(
            job,
            folder.resolve("savepoints").toUri().toString(),
            false,
            SavepointFormatType.CANONICAL)
        .get();
  }

  /** Lets the job read the rest, and waits for its end. */
  void finish() throws Exception {
    Numbers.upTo(Long.MAX_VALUE);
    cluster.requestJobResult(job).get().toJobExecutionResult(getClass().getClassLoader());
  }

  void run(StreamExecutionEnvironment env) throws Exception {
    startUpTo(env, 0);
    finish();
  }

  /** Runs {@link #main}, and returns the path of its checkpoint if it took one. */
  static String dieAfterEight(Path folder, RowWriter.Flaw flaw, boolean checkpoint)
      throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                PlainFlink.class.getName(),
                folder.toString(),
                flaw.name(),
                Boolean.toString(checkpoint))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    assertThat(process.waitFor()).as(Files.readString(folder.resolve("log"))).isZero();
    return checkpoint ? Files.readString(folder.resolve("checkpoint")) : null;
  }

  @Override
  public void close() throws Exception {
    Numbers.upTo(Long.MAX_VALUE);
    cluster.close();
  }
}
