/** Internal: the broker and its clients, behind a class loader that hides their libraries. */
@NullMarked
package io.github.flinkverify.kafka.internal.broker;

import org.jspecify.annotations.NullMarked;
