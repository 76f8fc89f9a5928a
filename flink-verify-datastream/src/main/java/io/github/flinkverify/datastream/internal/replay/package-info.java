/**
 * The replay stage: trials on copies of a job's operators, with input that is grown from the
 * test's.
 */
@NullMarked
package io.github.flinkverify.datastream.internal.replay;

import org.jspecify.annotations.NullMarked;
