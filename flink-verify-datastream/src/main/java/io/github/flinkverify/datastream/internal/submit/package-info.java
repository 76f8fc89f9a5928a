/** Submits a job, restarts it and takes its snapshots. */
@NullMarked
package io.github.flinkverify.datastream.internal.submit;

import org.jspecify.annotations.NullMarked;
