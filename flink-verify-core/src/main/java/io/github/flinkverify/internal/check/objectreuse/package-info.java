/** The check {@code object-reuse}. */
@NullMarked
package io.github.flinkverify.internal.check.objectreuse;

import org.jspecify.annotations.NullMarked;
