/** Reads an operator's bytecode, to learn whether invented records would leave the job. */
@NullMarked
package io.github.flinkverify.datastream.internal.replay.code;

import org.jspecify.annotations.NullMarked;
