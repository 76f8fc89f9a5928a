package io.github.flinkverify.datastream.internal.replay.input;

import org.jspecify.annotations.Nullable;

/** A record, or a part of one, that can be made again for each round. */
interface Template {
  /** Whether any round can differ from the test's own. */
  boolean canMove();

  @Nullable Object build(Round round) throws ReflectiveOperationException;
}
