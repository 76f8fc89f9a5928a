package io.github.flinkverify.datastream.internal.probe;

import io.github.flinkverify.spi.observation.Job;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Knows one family of operators. It is found through {@link java.util.ServiceLoader}. */
public interface OperatorSupport {

  /** Whether its family is the operators of SQL. */
  default boolean knowsSql() {
    return false;
  }

  /** Looks at a job before it is compiled. */
  default void prepare(StreamGraph graph) {}

  /** Looks at an operator instance that has been made and not yet opened, on its task's thread. */
  default void attach(OperatorProbe probe) {}

  /** Adds to what was seen of a job whose tasks have ended, on the test's thread. */
  default Job conclude(JobProbe job, Job seen) {
    return seen;
  }
}
