/** The check {@code stalled-watermark}. */
@NullMarked
package io.github.flinkverify.internal.check.stalledwatermark;

import org.jspecify.annotations.NullMarked;
