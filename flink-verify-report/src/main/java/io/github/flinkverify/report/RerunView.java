package io.github.flinkverify.report;

import io.github.flinkverify.spi.Rerun;
import io.github.flinkverify.spi.observation.SinkInput;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a report shows of the run that a finding comes from. */
record RerunView(List<JobView> jobs, List<Sink> sinks, @Nullable String failure) {

  RerunView {
    jobs = List.copyOf(jobs);
    sinks = List.copyOf(sinks);
  }

  static RerunView of(Rerun rerun, SafeText text) {
    String failure = rerun.failure();
    return new RerunView(
        rerun.jobs().stream().map(job -> JobView.of(job, text)).toList(),
        rerun.sinks().stream().map(sink -> Sink.of(sink, text)).toList(),
        failure == null ? null : text.clean(failure));
  }

  String jobsJson() {
    return ReportJson.of(jobs);
  }

  record Sink(
      String operator, long before, long after, Records lost, Records doubled, Records added) {

    static Sink of(Rerun.Sink sink, SafeText text) {
      return new Sink(
          text.clean(sink.operator()),
          sink.before(),
          sink.after(),
          Records.of(sink.lost(), text),
          Records.of(sink.doubled(), text),
          Records.of(sink.added(), text));
    }

    String counts() {
      return Words.count(after, "record")
          + (before == after ? ", as many as" : " in place of the " + Words.number(before))
          + " in a run that passes";
    }

    List<Change> changes() {
      return List.of(
          new Change("Lost", lost), new Change("Doubled", doubled), new Change("New", added));
    }
  }

  record Records(long count, List<SinkInput.Copies> first) {

    static Records of(Rerun.Records records, SafeText text) {
      return new Records(
          records.count(),
          records.first().stream()
              .map(it -> new SinkInput.Copies(text.clean(it.text()), it.count()))
              .toList());
    }

    List<String> samples() {
      return first.stream()
          .map(it -> it.text() + (it.count() == 1 ? "" : " ×" + Words.number(it.count())))
          .toList();
    }

    long unlisted() {
      return count - first.stream().mapToLong(SinkInput.Copies::count).sum();
    }
  }

  record Change(String title, Records records) {}
}
