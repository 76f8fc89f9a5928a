/** Finds threads and connections that outlive the close of the function that opened them. */
@NullMarked
package io.github.flinkverify.datastream.internal.leak;

import org.jspecify.annotations.NullMarked;
