/** What an engine saw during one run of a test, in terms that no engine owns. */
@NullMarked
package io.github.flinkverify.spi.observation;

import org.jspecify.annotations.NullMarked;
