/** Checks a job from its {@code main} alone, for a project that has no test of it. */
@NullMarked
package io.github.flinkverify.datastream.internal.inspect;

import org.jspecify.annotations.NullMarked;
