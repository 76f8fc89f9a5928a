/** Where SQL operators meet the engine's probes. */
@NullMarked
package io.github.flinkverify.table.internal.probe;

import org.jspecify.annotations.NullMarked;
