/** Every use of the private parts of Flink's SQL planner and operators. */
@NullMarked
package io.github.flinkverify.table.internal.flink;

import org.jspecify.annotations.NullMarked;
