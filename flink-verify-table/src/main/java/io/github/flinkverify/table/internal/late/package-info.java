/** Which input rows each SQL operation loses for being late. */
@NullMarked
package io.github.flinkverify.table.internal.late;

import org.jspecify.annotations.NullMarked;
