/** Runs ordinary tests through the JUnit launcher, and again under each condition. */
@NullMarked
package io.github.flinkverify.adopt.internal.suite;

import org.jspecify.annotations.NullMarked;
