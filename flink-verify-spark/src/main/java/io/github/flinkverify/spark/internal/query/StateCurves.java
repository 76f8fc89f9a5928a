package io.github.flinkverify.spark.internal.query;

import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.observation.StateHistory.Sample;
import io.github.flinkverify.spi.observation.StateHistory.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The size of one state, against all of its operator's rows and against those of each input. */
final class StateCurves {

  private final List<List<Sample>> curves;
  private Size unreleased = Size.ZERO;

  StateCurves(int inputs) {
    curves =
        IntStream.range(0, inputs == 1 ? 1 : inputs + 1)
            .<List<Sample>>mapToObj(i -> new ArrayList<>(List.of(new Sample(0, Size.ZERO))))
            .toList();
  }

  void add(List<Long> rowsByInput, Size size) {
    long all = rowsByInput.stream().mapToLong(rows -> rows).sum();
    for (int i = 0; i < curves.size(); i++) {
      long events = i == 0 ? all : rowsByInput.get(i - 1);
      List<Sample> curve = curves.get(i);
      // A batch without rows only evicts, and what is left after that is the truer size.
      if (events > 0) {
        curve.removeIf(sample -> sample.events() == events);
        curve.add(new Sample(events, size));
      }
    }
  }

  /** The size at the latest sample. */
  Size last() {
    return curves.get(0).get(curves.get(0).size() - 1).size();
  }

  void end(Size left) {
    unreleased = left;
  }

  StateHistory history(NamedState holding, boolean windowed) {
    return new StateHistory(
        holding.name(),
        windowed ? StateHistory.Kind.WINDOW : StateHistory.Kind.KEYED,
        holding.expires() ? StateHistory.Retention.EXPIRES : StateHistory.Retention.UNLIMITED,
        curves.stream().map(List::copyOf).toList(),
        unreleased,
        holding.remedy());
  }
}
