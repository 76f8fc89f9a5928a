/** The check {@code unstable-key}. */
@NullMarked
package io.github.flinkverify.internal.check.unstablekey;

import org.jspecify.annotations.NullMarked;
