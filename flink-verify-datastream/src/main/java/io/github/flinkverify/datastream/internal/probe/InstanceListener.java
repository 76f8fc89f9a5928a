package io.github.flinkverify.datastream.internal.probe;

/** Hears of the life of each operator instance of a job, on the instance's own thread. */
public interface InstanceListener {
  /** It is about to be made. */
  default void making(OperatorProbe instance) {}

  /** It has opened, and has had no record. */
  default void opened(OperatorProbe instance) {}

  /** It has taken a snapshot, to which the job will go back if it is a {@code restorePoint}. */
  default void snapshotted(OperatorProbe instance, boolean restorePoint) throws Exception {}

  /** It is about to be closed. */
  default void closing(OperatorProbe instance) {}
}
