/** The check {@code parallelism}. */
@NullMarked
package io.github.flinkverify.internal.check.parallelism;

import org.jspecify.annotations.NullMarked;
