/** What was concluded about a test, as Maven and the reports get it. */
@NullMarked
package io.github.flinkverify.internal.verdict;

import org.jspecify.annotations.NullMarked;
