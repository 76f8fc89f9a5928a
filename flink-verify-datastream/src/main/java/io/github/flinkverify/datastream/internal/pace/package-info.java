/** Knows when a job is quiet, and lets its sources emit in a repeatable order. */
@NullMarked
package io.github.flinkverify.datastream.internal.pace;

import org.jspecify.annotations.NullMarked;
