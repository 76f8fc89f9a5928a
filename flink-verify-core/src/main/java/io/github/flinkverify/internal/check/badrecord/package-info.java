/** The {@code bad-record} check. */
@NullMarked
package io.github.flinkverify.internal.check.badrecord;

import org.jspecify.annotations.NullMarked;
