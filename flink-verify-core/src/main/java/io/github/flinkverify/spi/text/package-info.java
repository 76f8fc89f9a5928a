/** How findings write numbers, times and causes. */
@NullMarked
package io.github.flinkverify.spi.text;

import org.jspecify.annotations.NullMarked;
