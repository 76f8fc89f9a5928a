/** Internal: watches the user's Kafka sources. Every use of the connector's internals is here. */
@NullMarked
package io.github.flinkverify.kafka.source;

import org.jspecify.annotations.NullMarked;
