/** Event time where it is made, and processing time under control. */
@NullMarked
package io.github.flinkverify.datastream.time;

import org.jspecify.annotations.NullMarked;
