package io.github.flinkverify.datastream.internal.cluster;

import java.nio.file.Path;
import org.apache.flink.runtime.minicluster.MiniCluster;

/**
 * A running cluster.
 *
 * @param slots the slots that one test may take, over all its task managers
 * @param scratch a folder for its jobs' savepoints
 * @param slotAdvice how to give it more slots, as a sentence
 * @param onStuck hears that a job's tasks would not end, and still hold their slots
 */
public record Cluster(
    MiniCluster flink, int slots, Path scratch, String slotAdvice, Runnable onStuck) {}
