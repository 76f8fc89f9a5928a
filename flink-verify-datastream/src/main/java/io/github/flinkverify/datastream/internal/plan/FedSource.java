package io.github.flinkverify.datastream.internal.plan;

/**
 * A source that emits only what the test hands to it, when it does. It takes no turns, is never
 * stopped for a failure, and keeps its parallelism.
 */
public interface FedSource {
  /** Whether it is handed its watermarks too, which then stand in for the job's generators. */
  boolean suppliesWatermarks();
}
