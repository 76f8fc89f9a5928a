/** Builds users' projects from the workloads, runs Maven on them, and tabulates the figures. */
@NullMarked
package io.github.flinkverify.benchmark;

import org.jspecify.annotations.NullMarked;
