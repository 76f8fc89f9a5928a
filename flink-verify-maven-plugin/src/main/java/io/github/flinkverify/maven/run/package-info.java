/** Chooses the tests, sees them through their JVMs, and tells the results. */
@NullMarked
package io.github.flinkverify.maven.run;

import org.jspecify.annotations.NullMarked;
