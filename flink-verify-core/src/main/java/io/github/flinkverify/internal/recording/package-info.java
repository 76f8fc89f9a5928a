/** Recordings that a setting names. */
@NullMarked
package io.github.flinkverify.internal.recording;

import org.jspecify.annotations.NullMarked;
