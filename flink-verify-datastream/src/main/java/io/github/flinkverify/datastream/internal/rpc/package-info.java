/**
 * The calls between the cluster's components, made within the JVM. Flink's own transport takes
 * longer to start than a small test takes to run.
 */
@NullMarked
package io.github.flinkverify.datastream.internal.rpc;

import org.jspecify.annotations.NullMarked;
