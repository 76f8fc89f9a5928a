/** Stands in for sources that cannot go back to a checkpoint. */
@NullMarked
package io.github.flinkverify.datastream.internal.standin;

import org.jspecify.annotations.NullMarked;
