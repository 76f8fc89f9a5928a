/** The MiniCluster that all tests share. */
@NullMarked
package io.github.flinkverify.datastream.internal.cluster;

import org.jspecify.annotations.NullMarked;
