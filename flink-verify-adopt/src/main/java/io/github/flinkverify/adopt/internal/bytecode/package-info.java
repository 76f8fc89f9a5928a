/** Adds calls to other projects' classes before they are loaded. */
@NullMarked
package io.github.flinkverify.adopt.internal.bytecode;

import org.jspecify.annotations.NullMarked;
