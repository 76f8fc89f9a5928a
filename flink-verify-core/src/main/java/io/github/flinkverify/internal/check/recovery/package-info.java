/** The check {@code recovery}. */
@NullMarked
package io.github.flinkverify.internal.check.recovery;

import org.jspecify.annotations.NullMarked;
