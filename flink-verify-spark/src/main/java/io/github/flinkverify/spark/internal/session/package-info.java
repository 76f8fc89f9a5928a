/** The Spark session that all tests share, and each run's use of it. */
@NullMarked
package io.github.flinkverify.spark.internal.session;

import org.jspecify.annotations.NullMarked;
