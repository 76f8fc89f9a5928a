/** What runs inside a job's tasks to watch and steer them. */
@NullMarked
package io.github.flinkverify.datastream.internal.probe;

import org.jspecify.annotations.NullMarked;
