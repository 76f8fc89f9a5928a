/** Tries users' keys and types the way that production will. */
@NullMarked
package io.github.flinkverify.datastream.internal.types;

import org.jspecify.annotations.NullMarked;
