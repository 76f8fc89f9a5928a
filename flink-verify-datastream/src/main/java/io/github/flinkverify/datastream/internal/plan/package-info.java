/** The shape of a job, as far as the probes and conditions need it. */
@NullMarked
package io.github.flinkverify.datastream.internal.plan;

import org.jspecify.annotations.NullMarked;
