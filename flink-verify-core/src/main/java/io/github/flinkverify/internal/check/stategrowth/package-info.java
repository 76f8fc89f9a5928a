/** The check {@code state-growth}. */
@NullMarked
package io.github.flinkverify.internal.check.stategrowth;

import org.jspecify.annotations.NullMarked;
