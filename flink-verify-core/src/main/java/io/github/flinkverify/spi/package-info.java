/** What a check, a condition and an engine implement. */
@NullMarked
package io.github.flinkverify.spi;

import org.jspecify.annotations.NullMarked;
