/** What the checks conclude about a test. */
@NullMarked
package io.github.flinkverify.finding;

import org.jspecify.annotations.NullMarked;
