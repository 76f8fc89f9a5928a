/** The API for driving a Flink job step by step. */
@NullMarked
package io.github.flinkverify.datastream;

import org.jspecify.annotations.NullMarked;
