/** Feeds queries one micro-batch at a time, and restarts them from their checkpoints. */
@NullMarked
package io.github.flinkverify.spark.internal.script;

import org.jspecify.annotations.NullMarked;
