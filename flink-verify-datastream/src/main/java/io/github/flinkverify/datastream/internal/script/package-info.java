/** Drives a job step by step. */
@NullMarked
package io.github.flinkverify.datastream.internal.script;

import org.jspecify.annotations.NullMarked;
