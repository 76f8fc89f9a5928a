package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.datastream.internal.flink.RocksDbOptions;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.spi.SetupException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.rocksdb.DBOptions;
import org.rocksdb.Env;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.RocksMemEnv;

/** Makes the state backend that a job does not use. */
final class Backends {

  private Backends() {}

  /** The other backend. One of which no snapshot is taken needs no files on disk. */
  static StateBackend other(StateBackend own, StreamTask<?, ?> task, boolean noSnapshots) {
    return States.isOnHeap(own)
        ? RocksDb.backend(task.getUserCodeClassLoader(), folder(task), noSnapshots)
        : new HashMapStateBackend();
  }

  // A test's own cluster need not name one.
  private static String folder(StreamTask<?, ?> task) {
    return task.getEnvironment()
        .getTaskManagerInfo()
        .getConfiguration()
        .getString(RocksDbOptions.FOLDER, RocksDbOptions.shortFolder());
  }

  /** A class of its own, since RocksDB need not be on the classpath. */
  static final class RocksDb {

    // The job was compiled for the heap, so it has no share of the managed memory. Timers must
    // stay in RocksDB too: SQL's operators reuse key objects when they find that backend.
    private static final Map<String, String> OPTIONS =
        Map.of(
            "state.backend.type", "rocksdb",
            "state.backend.rocksdb.memory.managed", "false",
            "state.backend.rocksdb.log.level", "HEADER_LEVEL",
            // With no folder, Flink warns of a long path at each open. It is taken back below.
            "state.backend.rocksdb.log.dir", Path.of("").toAbsolutePath().toString());

    static StateBackend backend(ClassLoader loader, String folder, boolean noSnapshots) {
      Configuration configuration = Configuration.fromMap(OPTIONS);
      configuration.setString(RocksDbOptions.FOLDER, folder);
      try {
        StateBackend backend =
            StateBackendLoader.loadStateBackendFromConfig(configuration, loader, null);
        RocksDbOptions.tune(
            backend,
            (options, toClose) -> {
              ((DBOptions) options).setDbLogDir("");
              if (noSnapshots) {
                inMemory((DBOptions) options, folder, toClose);
              }
            });
        return backend;
      } catch (Exception e) {
        throw new SetupException("RocksDB cannot be loaded: " + e.getMessage(), e);
      }
    }

    // RocksDB's own in-memory file system spares each open a dozen syncs.
    static void inMemory(DBOptions options, String folder, Collection<AutoCloseable> toClose) {
      // It refuses a path that starts in any other way, as those of Windows do.
      if (!folder.startsWith("/")) {
        return;
      }
      Env files = new RocksMemEnv(Env.getDefault());
      toClose.add(files);
      options
          .setEnv(files)
          .setMaxFileOpeningThreads(1)
          .setStatsDumpPeriodSec(0)
          .setStatsPersistPeriodSec(0);
      // For each state, RocksDB writes its options to a file and parses them back, which takes most
      // of an open. Nothing reads that file. At this level, which is off, it cannot be written.
      options.setInfoLogLevel(InfoLogLevel.NUM_INFO_LOG_LEVELS).setFailIfOptionsFileError(false);
    }
  }
}
