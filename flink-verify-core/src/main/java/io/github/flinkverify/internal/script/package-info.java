/** What step-by-step drivers share, whatever their engine. */
@NullMarked
package io.github.flinkverify.internal.script;

import org.jspecify.annotations.NullMarked;
