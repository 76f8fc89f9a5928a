/** What each SQL operation keeps, and what would release it. */
@NullMarked
package io.github.flinkverify.table.internal.state;

import org.jspecify.annotations.NullMarked;
