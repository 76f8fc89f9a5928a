/** Internal: the broker and its clients, behind a class loader that hides their libraries. */
@NullMarked
package io.github.flinkverify.kafka.broker;

import org.jspecify.annotations.NullMarked;
