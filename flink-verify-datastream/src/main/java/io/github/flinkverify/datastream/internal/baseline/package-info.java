/** Stores the state of a job for a later build, and restores it there. */
@NullMarked
package io.github.flinkverify.datastream.internal.baseline;

import org.jspecify.annotations.NullMarked;
