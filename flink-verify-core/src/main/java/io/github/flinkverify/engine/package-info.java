/** What core asks of a stream engine, and the settings that both read. */
@NullMarked
package io.github.flinkverify.engine;

import org.jspecify.annotations.NullMarked;
