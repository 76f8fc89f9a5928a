/** Kafka for pipeline tests: topics to write to, and committed output to take. */
@NullMarked
package io.github.flinkverify.kafka;

import org.jspecify.annotations.NullMarked;
