/** Runs a JUnit 4 test more than once, within one set-up of its class. */
@NullMarked
package io.github.flinkverify.adopt.internal.junit4;

import org.jspecify.annotations.NullMarked;
