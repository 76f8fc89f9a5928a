/** What the user has said of production, and what a job would do there. */
@NullMarked
package io.github.flinkverify.internal.check.production;

import org.jspecify.annotations.NullMarked;
