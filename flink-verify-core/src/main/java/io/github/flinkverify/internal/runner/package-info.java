/** The one loop that runs a test, confirms a failure and gathers the verdict. */
@NullMarked
package io.github.flinkverify.internal.runner;

import org.jspecify.annotations.NullMarked;
