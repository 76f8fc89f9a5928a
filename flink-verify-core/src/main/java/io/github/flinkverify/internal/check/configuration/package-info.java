/** The {@code configuration} check. */
@NullMarked
package io.github.flinkverify.internal.check.configuration;

import org.jspecify.annotations.NullMarked;
