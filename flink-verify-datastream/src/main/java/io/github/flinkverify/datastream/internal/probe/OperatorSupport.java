package io.github.flinkverify.datastream.internal.probe;

import org.apache.flink.streaming.api.graph.StreamGraph;

/** Knows one family of operators. It is found through {@link java.util.ServiceLoader}. */
public interface OperatorSupport {

  /** Looks at a job before it is compiled. */
  default void prepare(StreamGraph graph) {}

  /** Looks at an operator instance that has been made and not yet opened, on its task's thread. */
  default void attach(OperatorProbe probe) {}
}
