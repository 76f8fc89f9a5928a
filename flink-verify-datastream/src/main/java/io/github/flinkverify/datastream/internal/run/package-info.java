/** Runs a test's jobs on the cluster, under a condition. */
@NullMarked
package io.github.flinkverify.datastream.internal.run;

import org.jspecify.annotations.NullMarked;
