/** The check {@code serialization}. */
@NullMarked
package io.github.flinkverify.internal.check.serialization;

import org.jspecify.annotations.NullMarked;
