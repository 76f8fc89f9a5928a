/** The private names of Flink's Kafka connector. */
@NullMarked
package io.github.flinkverify.kafka.internal.flink;

import org.jspecify.annotations.NullMarked;
