/** The calls that are added to Flink's classes, and the private fields that are read. */
@NullMarked
package io.github.flinkverify.adopt.internal.flink;

import org.jspecify.annotations.NullMarked;
