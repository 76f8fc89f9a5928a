/** Event time where it is made, and processing time under control. */
@NullMarked
package io.github.flinkverify.datastream.internal.time;

import org.jspecify.annotations.NullMarked;
