/** What the checks of conditions share: telling how two runs differ. */
@NullMarked
package io.github.flinkverify.internal.check.blame;

import org.jspecify.annotations.NullMarked;
