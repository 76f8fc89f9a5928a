package io.github.flinkverify.datastream.internal.replay.input;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record with the leaves that were found in it.
 *
 * @param eventTime the timestamp that the job gave it, if any
 */
record ParsedRecord(Template template, List<Leaf> leaves, @Nullable Long eventTime) {
  static ParsedRecord of(String input, @Nullable Object value, @Nullable Long eventTime) {
    List<Leaf> leaves = new ArrayList<>();
    return new ParsedRecord(
        Templates.of(value, new Leaf.Place(input, "", ""), leaves), leaves, eventTime);
  }
}
