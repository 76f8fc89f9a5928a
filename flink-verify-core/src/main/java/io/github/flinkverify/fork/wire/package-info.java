/** What Maven and the test JVM say to each other, and its form in bytes. */
@NullMarked
package io.github.flinkverify.fork.wire;

import org.jspecify.annotations.NullMarked;
