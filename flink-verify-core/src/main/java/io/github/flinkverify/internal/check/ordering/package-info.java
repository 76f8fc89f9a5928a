/** The check {@code ordering}. */
@NullMarked
package io.github.flinkverify.internal.check.ordering;

import org.jspecify.annotations.NullMarked;
