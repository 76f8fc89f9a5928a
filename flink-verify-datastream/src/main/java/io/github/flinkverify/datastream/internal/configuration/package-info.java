/** What the {@code configuration} check is told of a job. */
@NullMarked
package io.github.flinkverify.datastream.internal.configuration;

import org.jspecify.annotations.NullMarked;
