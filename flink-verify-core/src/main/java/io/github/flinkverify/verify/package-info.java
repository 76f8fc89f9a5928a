/** Runs a test under conditions and reaches its verdict, whatever framework the test is in. */
@NullMarked
package io.github.flinkverify.verify;

import org.jspecify.annotations.NullMarked;
