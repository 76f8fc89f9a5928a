/** The main class of the test JVM, which discovers and runs tests at Maven's request. */
@NullMarked
package io.github.flinkverify.internal.fork;

import org.jspecify.annotations.NullMarked;
