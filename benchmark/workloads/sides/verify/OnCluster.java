package workload;

/** flink-verify brings the cluster. */
abstract class OnCluster {}
