/** Tells a job's own code from that of its test. */
@NullMarked
package io.github.flinkverify.internal.code;

import org.jspecify.annotations.NullMarked;
