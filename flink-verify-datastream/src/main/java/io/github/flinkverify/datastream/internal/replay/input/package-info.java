/** Grows a test's few records into an input without end. */
@NullMarked
package io.github.flinkverify.datastream.internal.replay.input;

import org.jspecify.annotations.NullMarked;
