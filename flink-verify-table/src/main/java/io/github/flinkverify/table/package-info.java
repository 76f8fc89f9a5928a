/** Scripted tests of Flink SQL jobs. Start at {@link io.github.flinkverify.table.SqlPipeline}. */
@NullMarked
package io.github.flinkverify.table;

import org.jspecify.annotations.NullMarked;
