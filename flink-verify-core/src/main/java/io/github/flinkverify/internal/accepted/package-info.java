/** The file of findings that a project has accepted. */
@NullMarked
package io.github.flinkverify.internal.accepted;

import org.jspecify.annotations.NullMarked;
