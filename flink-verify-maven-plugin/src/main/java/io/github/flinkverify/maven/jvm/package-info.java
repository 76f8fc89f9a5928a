/** Starts, hears and ends the test JVM. */
@NullMarked
package io.github.flinkverify.maven.jvm;

import org.jspecify.annotations.NullMarked;
