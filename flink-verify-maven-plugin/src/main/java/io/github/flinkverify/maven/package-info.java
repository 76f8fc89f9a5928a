/** The plugin's goals, which read their parameters and delegate. */
@NullMarked
package io.github.flinkverify.maven;

import org.jspecify.annotations.NullMarked;
