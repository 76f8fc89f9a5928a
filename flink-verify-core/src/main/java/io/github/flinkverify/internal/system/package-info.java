/** Folders and threads. */
@NullMarked
package io.github.flinkverify.internal.system;

import org.jspecify.annotations.NullMarked;
