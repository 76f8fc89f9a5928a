/** Recorded events, streamed from CSV and JSON Lines files into the user's types. */
@NullMarked
package io.github.flinkverify.recording;

import org.jspecify.annotations.NullMarked;
