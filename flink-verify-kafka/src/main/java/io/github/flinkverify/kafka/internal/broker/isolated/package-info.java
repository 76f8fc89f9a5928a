/** Internal: the only code that sees Kafka's classes. It runs in the isolated class loader. */
@NullMarked
package io.github.flinkverify.kafka.internal.broker.isolated;

import org.jspecify.annotations.NullMarked;
