/** The {@code time-zone} check. */
@NullMarked
package io.github.flinkverify.internal.check.timezone;

import org.jspecify.annotations.NullMarked;
