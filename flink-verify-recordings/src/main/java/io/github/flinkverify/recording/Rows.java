package io.github.flinkverify.recording;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One pass over a file's rows, in one format. */
interface Rows {

  /** The next row's values by name, or null after the last. */
  @Nullable ObjectNode next() throws IOException;

  /** The line on which the row that was last read, or is being read, starts. */
  long line();

  /** Whether every value is text, and every row has every column. */
  boolean isTable();
}
