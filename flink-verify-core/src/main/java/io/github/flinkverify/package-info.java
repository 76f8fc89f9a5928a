/** The annotations that users put on their tests. */
@NullMarked
package io.github.flinkverify;

import org.jspecify.annotations.NullMarked;
