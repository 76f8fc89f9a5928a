/** What Maven and the test JVM say to each other, and its form in bytes. */
@NullMarked
package io.github.flinkverify.internal.fork.wire;

import org.jspecify.annotations.NullMarked;
