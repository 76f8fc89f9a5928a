/** What each SQL operation keeps, and what would release it. */
@NullMarked
package io.github.flinkverify.table.state;

import org.jspecify.annotations.NullMarked;
