/** The check {@code late-events}. */
@NullMarked
package io.github.flinkverify.internal.check.lateevents;

import org.jspecify.annotations.NullMarked;
