/** What step-by-step drivers share, whatever their engine. */
@NullMarked
package io.github.flinkverify.script;

import org.jspecify.annotations.NullMarked;
