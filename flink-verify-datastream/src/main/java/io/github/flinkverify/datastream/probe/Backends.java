package io.github.flinkverify.datastream.probe;

import io.github.flinkverify.datastream.internals.Reflect;
import io.github.flinkverify.engine.SetupException;
import java.io.IOException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.StateBackendLoader;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.util.DynamicCodeLoadingException;

/** Makes the state backend that a job does not use. */
final class Backends {

  private Backends() {}

  static StateBackend other(StateBackend own, StreamTask<?, ?> task) {
    if (!Reflect.isA(own.getClass(), "HashMapStateBackend")
        && !Reflect.isA(own.getClass(), "AbstractFileStateBackend")) {
      return new HashMapStateBackend();
    }
    Configuration options =
        new Configuration(task.getEnvironment().getTaskManagerInfo().getConfiguration());
    options.setString("state.backend.type", "rocksdb");
    // The job was compiled for the heap, so it has no share of the managed memory.
    options.setString("state.backend.rocksdb.memory.managed", "false");
    try {
      return StateBackendLoader.loadStateBackendFromConfig(
          options, task.getUserCodeClassLoader(), null);
    } catch (IOException | DynamicCodeLoadingException e) {
      throw new SetupException("RocksDB cannot be loaded: " + e.getMessage(), e);
    }
  }
}
