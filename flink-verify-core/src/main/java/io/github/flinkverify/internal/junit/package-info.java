/** The JUnit extension behind the annotation. */
@NullMarked
package io.github.flinkverify.internal.junit;

import org.jspecify.annotations.NullMarked;
