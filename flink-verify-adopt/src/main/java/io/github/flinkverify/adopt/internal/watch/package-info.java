/** Puts the jobs of a running test under observation, or notes that they got away. */
@NullMarked
package io.github.flinkverify.adopt.internal.watch;

import org.jspecify.annotations.NullMarked;
