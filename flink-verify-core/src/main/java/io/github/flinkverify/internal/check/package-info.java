/** The checks that read one observation. Each is a pure function to findings. */
@NullMarked
package io.github.flinkverify.internal.check;

import org.jspecify.annotations.NullMarked;
