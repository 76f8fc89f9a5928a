/** Reads the class files of the user's functions. */
@NullMarked
package io.github.flinkverify.datastream.internal.classfile;

import org.jspecify.annotations.NullMarked;
