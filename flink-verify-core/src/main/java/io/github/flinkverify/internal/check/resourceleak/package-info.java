/** The check {@code resource-leak}. */
@NullMarked
package io.github.flinkverify.internal.check.resourceleak;

import org.jspecify.annotations.NullMarked;
