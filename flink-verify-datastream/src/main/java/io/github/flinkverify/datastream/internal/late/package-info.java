/** The DataStream operators that drop late records. */
@NullMarked
package io.github.flinkverify.datastream.internal.late;

import org.jspecify.annotations.NullMarked;
