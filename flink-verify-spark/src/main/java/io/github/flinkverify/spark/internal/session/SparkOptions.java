package io.github.flinkverify.spark.internal.session;

import io.github.flinkverify.spark.internal.query.Queries;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The settings of the shared session. None of the tuning changes what a query computes. */
final class SparkOptions {

  private static final String LOOPBACK = "127.0.0.1";
  private static final String STREAMING = "org.apache.spark.sql.execution.streaming.";
  private static final String FILE_MANAGER = "FileSystemBasedCheckpointFileManager";

  private SparkOptions() {}

  static Map<String, String> of(Settings settings, Path folder) {
    Map<String, String> options = new TreeMap<>();
    options.put("spark.app.name", "flink-verify");
    options.put("spark.master", "local[" + Math.max(2, settings.parallelism()) + "]");
    options.put("spark.driver.host", LOOPBACK);
    options.put("spark.driver.bindAddress", LOOPBACK);
    options.put("spark.ui.enabled", "false");
    options.put("spark.local.dir", folder.toString());
    options.put("spark.sql.warehouse.dir", folder.resolve("warehouse").toString());
    options.put("spark.sql.streaming.forceDeleteTempCheckpointLocation", "true");
    // The checks read every progress report, and the stores of a query that has stopped.
    options.put("spark.sql.streaming.numRecentProgressUpdates", "1000000");
    options.put("spark.sql.streaming.stateStore.maintenanceInterval", "24h");
    // It would merge a small test's partitions into one.
    options.put("spark.sql.adaptive.enabled", "false");
    tuneForSmallBatches(options);
    settings.options("spark").forEach((name, value) -> put(options, name, value));
    return options;
  }

  private static void tuneForSmallBatches(Map<String, String> options) {
    options.put("spark.hadoop.fs.file.impl", LocalFiles.class.getName());
    options.put("spark.sql.streaming.checkpointFileManagerClass", fileManager());
    options.put("spark.sql.streaming.checkpoint.fileChecksum.enabled", "false");
    options.put("spark.sql.streaming.stateStore.rocksdb.changelogCheckpointing.enabled", "true");
    options.put("spark.sql.streaming.pollingDelay", "2ms");
    // With isolation, each query has a class loader of its own, and compiles all its code again.
    options.put("spark.sql.artifact.isolation.enabled", "false");
    options.put("spark.sql.codegen.cache.maxEntries", "2000");
    options.put("spark.sql.codegen.aggregate.map.twolevel.enabled", "false");
    options.put("spark.sql.ui.explainMode", "simple");
    options.put("spark.buffer.pageSize", "1m");
    options.put("spark.shuffle.compress", "false");
    options.put("spark.shuffle.spill.compress", "false");
    options.put("spark.broadcast.compress", "false");
    options.put("spark.locality.wait", "0");
  }

  // The default manager runs a shell command for each file, unless Hadoop's native code is there.
  private static String fileManager() {
    String sinceSpark41 = STREAMING + "checkpointing." + FILE_MANAGER;
    String resource = sinceSpark41.replace('.', '/') + ".class";
    return SparkOptions.class.getClassLoader().getResource(resource) == null
        ? STREAMING + FILE_MANAGER
        : sinceSpark41;
  }

  private static void put(Map<String, String> options, String given, String value) {
    String name = given.startsWith("spark.") ? given : "spark." + given;
    if (name.equals("spark.master") && !value.matches("local(\\[.*])?")) {
      throw new SetupException(
          "spark.master is \"%s\", but must be local, such as local[4]: the checks watch tasks from inside their JVM."
              .formatted(value));
    }
    if (name.equals(Queries.PARTITIONS)) {
      throw new SetupException(
          name + " follows each test's parallelism. Set flink-verify.parallelism instead.");
    }
    options.put(name, value);
  }
}
