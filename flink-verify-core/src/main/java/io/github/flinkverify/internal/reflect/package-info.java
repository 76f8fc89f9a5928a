/** Reaches the private members of an engine or of JUnit. */
@NullMarked
package io.github.flinkverify.internal.reflect;

import org.jspecify.annotations.NullMarked;
