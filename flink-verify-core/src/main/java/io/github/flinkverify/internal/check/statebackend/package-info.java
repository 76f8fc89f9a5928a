/** The check {@code state-backend}. */
@NullMarked
package io.github.flinkverify.internal.check.statebackend;

import org.jspecify.annotations.NullMarked;
