/** All reflection, and every reach into Flink's private members, each with its reason. */
@NullMarked
package io.github.flinkverify.datastream.internal.flink;

import org.jspecify.annotations.NullMarked;
