/** Turns the results of a run into the files and annotations that people and CI servers read. */
@NullMarked
package io.github.flinkverify.report;

import org.jspecify.annotations.NullMarked;
