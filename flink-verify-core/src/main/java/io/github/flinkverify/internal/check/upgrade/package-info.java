/** The check {@code upgrade}. */
@NullMarked
package io.github.flinkverify.internal.check.upgrade;

import org.jspecify.annotations.NullMarked;
