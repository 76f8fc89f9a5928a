package io.github.flinkverify.datastream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.internal.verdict.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointAndMetricTest {
  @Test
  void aSinkCommitsAtEachCheckpointUnderEveryFailure() {
    Launched.standard(Scripts.class, "commits").clean(Check.RECOVERY);
  }

  @Test
  void aSinkCommitsNothingBeforeTheCheckpoint() {
    Launched.standard(Scripts.class, "waitsForTheCheckpoint").passed();
  }

  @Test
  void aCrashThatChangesWhatIsCommittedIsStillNamed() {
    Launched.standard(Scripts.class, "numbersItsLinesInAField").error(Check.RECOVERY);
  }

  @Test
  void aCounterIsSummedAndOutlivesFailures() {
    Launched.standard(Scripts.class, "counts").clean(Check.RECOVERY);
  }

  @Test
  void aMetricThatStartsAfreshIsNoFault() {
    assertThat(Launched.standard(Scripts.class, "readsAGauge").passed().outcomes(Check.RECOVERY))
        .map(Outcome::reason)
        .anyMatch(reason -> reason != null && reason.contains("a restore starts afresh"));
  }

  static class Counting extends RichMapFunction<Long, Long> {
    private transient Counter odd;
    private transient long seen;

    @Override
    public void open(OpenContext context) {
      odd = getRuntimeContext().getMetricGroup().addGroup("numbers").counter("odd");
      getRuntimeContext().getMetricGroup().gauge("seen", (Gauge<Long>) () -> seen);
    }

    @Override
    public Long map(Long number) {
      odd.inc(number % 2);
      seen++;
      return number;
    }
  }

  static class Numbering extends RichMapFunction<Long, Long> {
    private long count;

    @Override
    public Long map(Long ignored) {
      return ++count;
    }
  }

  static class Scripts {
    @PipelineTest(parallelism = 1)
    void numbersItsLinesInAField(Pipeline pipeline, @TempDir Path folder) throws IOException {
      Input<Long> input = pipeline.input(Long.class);
      write(input.stream().map(new Numbering()), folder);

      input.send(7L, 7L, 7L);
      pipeline.checkpoint();
      assertThat(committed(folder)).containsExactlyInAnyOrder("1", "2", "3");
    }

    @PipelineTest
    void commits(Pipeline pipeline, @TempDir Path folder) throws IOException {
      Input<Long> input = toFiles(pipeline, folder);

      input.send(1L, 2L, 3L);
      pipeline.checkpoint();
      assertThat(committed(folder)).containsExactlyInAnyOrder("1", "2", "3");
      input.send(4L, 5L);
      pipeline.checkpoint();
      assertThat(committed(folder)).containsExactlyInAnyOrder("1", "2", "3", "4", "5");
    }

    @PipelineTest
    void waitsForTheCheckpoint(Pipeline pipeline, @TempDir Path folder) throws IOException {
      toFiles(pipeline, folder).send(1L, 2L, 3L);

      assertThat(committed(folder)).isEmpty();
      pipeline.checkpoint();
      assertThat(committed(folder)).hasSize(3);
    }

    @PipelineTest
    void counts(Pipeline pipeline) {
      counted(pipeline).send(1L, 2L, 3L, 5L, 7L);

      assertThat(pipeline.metric("count", "numbers.odd").count()).isEqualTo(4);
      assertThatThrownBy(() -> pipeline.metric("count", "odd").count())
          .hasMessageContaining("numbers.odd");
      assertThatThrownBy(() -> pipeline.metric("count", "seen").count())
          .hasMessageContaining("is a gauge");
    }

    @PipelineTest
    void readsAGauge(Pipeline pipeline) {
      counted(pipeline).send(1L, 2L, 3L, 5L, 7L);

      assertThat(pipeline.metric("count", "numRecordsIn").count()).isEqualTo(5);
      assertThat(pipeline.metric("count", "seen").values(Long.class)).containsExactly(3L, 2L);
    }

    private static Input<Long> counted(Pipeline pipeline) {
      Input<Long> input = pipeline.input(Long.class);
      pipeline.output(input.stream().map(new Counting()).uid("count"));
      return input;
    }

    private static Input<Long> toFiles(Pipeline pipeline, Path folder) {
      Input<Long> input = pipeline.input(Long.class);
      write(input.stream(), folder);
      return input;
    }

    private static void write(DataStream<Long> numbers, Path folder) {
      numbers
          .sinkTo(
              FileSink.forRowFormat(
                      new org.apache.flink.core.fs.Path(folder.toUri()),
                      new SimpleStringEncoder<Long>())
                  .withRollingPolicy(OnCheckpointRollingPolicy.build())
                  .build())
          .uid("files");
    }

    private static List<String> committed(Path folder) throws IOException {
      List<String> lines = new ArrayList<>();
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file :
            files.filter(it -> it.getFileName().toString().startsWith("part-")).toList()) {
          lines.addAll(Files.readAllLines(file));
        }
      }
      return lines;
    }
  }
}
