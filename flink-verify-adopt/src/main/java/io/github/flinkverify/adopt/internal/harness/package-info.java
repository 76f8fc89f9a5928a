/** Records what a test does with one of Flink's operator harnesses, and does it again in a job. */
@NullMarked
package io.github.flinkverify.adopt.internal.harness;

import org.jspecify.annotations.NullMarked;
