/** Finds, from their class files, the test classes that cannot affect each other. */
@NullMarked
package io.github.flinkverify.maven.independence;

import org.jspecify.annotations.NullMarked;
