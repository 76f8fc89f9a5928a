/** The JUnit extension behind the annotation. */
@NullMarked
package io.github.flinkverify.junit;

import org.jspecify.annotations.NullMarked;
