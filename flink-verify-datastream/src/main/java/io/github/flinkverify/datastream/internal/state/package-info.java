/** Reads an operator's state on its task's thread. */
@NullMarked
package io.github.flinkverify.datastream.internal.state;

import org.jspecify.annotations.NullMarked;
