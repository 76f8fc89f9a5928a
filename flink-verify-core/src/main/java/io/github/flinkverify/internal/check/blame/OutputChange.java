package io.github.flinkverify.internal.check.blame;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.spi.Rerun;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.SinkInput;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/**
 * How what reached one sink differs between two runs.
 *
 * @param lost the records that came less often, each with the difference
 * @param doubled those that came more often
 * @param added those that did not come at all before
 */
public record OutputChange(
    String operator,
    long before,
    long after,
    List<SinkInput.Copies> lost,
    List<SinkInput.Copies> doubled,
    List<SinkInput.Copies> added) {
  private static final int SHOWN = 3;
  private static final int REPORTED = 100;

  /** The change at each sink that has one. */
  public static List<OutputChange> between(Observation first, Observation second) {
    return IntStream.range(0, Math.min(first.sinks().size(), second.sinks().size()))
        .mapToObj(i -> between(first.sinks().get(i), second.sinks().get(i)))
        .filter(it -> it.before != it.after || !it.lost.isEmpty())
        .toList();
  }

  /** The change as lines of a finding. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    if (before != after) {
      lines.add(
          "\""
              + operator
              + "\" got "
              + Words.count(after, "record")
              + " in place of "
              + Words.number(before)
              + ".");
    }
    describe("Lost", lost, lines);
    describe("Doubled", doubled, lines);
    describe("New", added, lines);
    return lines;
  }

  /** The change as a report shows it. */
  Rerun.Sink inDetail() {
    return new Rerun.Sink(operator, before, after, first(lost), first(doubled), first(added));
  }

  private static Rerun.Records first(List<SinkInput.Copies> records) {
    return new Rerun.Records(total(records), records.stream().limit(REPORTED).toList());
  }

  private static long total(List<SinkInput.Copies> records) {
    return records.stream().mapToLong(SinkInput.Copies::count).sum();
  }

  private void describe(String what, List<SinkInput.Copies> records, List<String> lines) {
    long count = total(records);
    if (count > 0) {
      lines.add(
          what
              + " on the way to \""
              + operator
              + "\" ("
              + Words.number(count)
              + "): "
              + records.stream().limit(SHOWN).map(SinkInput.Copies::text).collect(joining(", "))
              + (records.size() > SHOWN ? ", ..." : ""));
    }
  }

  private static OutputChange between(SinkInput first, SinkInput second) {
    Map<Long, SinkInput.Copies> before = first.records();
    Map<Long, SinkInput.Copies> after = second.records();
    if (before == null || after == null) {
      return new OutputChange(
          first.operator(), first.count(), second.count(), List.of(), List.of(), List.of());
    }
    return new OutputChange(
        first.operator(),
        first.count(),
        second.count(),
        surplus(before, after, digest -> true),
        surplus(after, before, before::containsKey),
        surplus(after, before, digest -> !before.containsKey(digest)));
  }

  private static List<SinkInput.Copies> surplus(
      Map<Long, SinkInput.Copies> more, Map<Long, SinkInput.Copies> fewer, LongPredicate among) {
    List<SinkInput.Copies> surplus = new ArrayList<>();
    more.forEach((digest, copies) -> {
      SinkInput.Copies other = fewer.get(digest);
      long extra = copies.count() - (other == null ? 0 : other.count());
      if (extra > 0 && among.test(digest)) {
        surplus.add(new SinkInput.Copies(copies.text(), extra));
      }
    });
    return surplus;
  }
}
