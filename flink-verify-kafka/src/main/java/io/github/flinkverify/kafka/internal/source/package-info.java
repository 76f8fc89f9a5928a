/** Internal: follows and tunes the clients of the user's Kafka connector. */
@NullMarked
package io.github.flinkverify.kafka.internal.source;

import org.jspecify.annotations.NullMarked;
