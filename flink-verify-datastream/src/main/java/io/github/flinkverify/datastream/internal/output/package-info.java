/** Carries a job's results to the test in memory, exactly once. */
@NullMarked
package io.github.flinkverify.datastream.internal.output;

import org.jspecify.annotations.NullMarked;
