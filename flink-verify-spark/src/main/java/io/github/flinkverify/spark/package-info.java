/** Steps through Spark Structured Streaming queries from a pipeline test. */
@NullMarked
package io.github.flinkverify.spark;

import org.jspecify.annotations.NullMarked;
