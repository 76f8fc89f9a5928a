/** The file of findings that a project has accepted. */
@NullMarked
package io.github.flinkverify.adopt.internal.accepted;

import org.jspecify.annotations.NullMarked;
