/** Fails a job as Flink and its machines do. */
@NullMarked
package io.github.flinkverify.datastream.internal.failure;

import org.jspecify.annotations.NullMarked;
