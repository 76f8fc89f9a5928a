/** Runs a job's SQL with scripted tables in place of its connectors. */
@NullMarked
package io.github.flinkverify.table.internal.script;

import org.jspecify.annotations.NullMarked;
