/** Watches the queries of a run, and turns what they did into observations. */
@NullMarked
package io.github.flinkverify.spark.internal.query;

import org.jspecify.annotations.NullMarked;
