package io.github.flinkverify.datastream.internal.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.script.ScriptedInput;
import io.github.flinkverify.datastream.internal.script.ScriptedJobBuilder;
import io.github.flinkverify.internal.recording.RecordingFiles;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import io.github.flinkverify.spi.text.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.flink.api.common.eventtime.RecordTimestampAssigner;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** A recording that stands in for one source of a loaded job. */
final class RecordedInput<T> implements AutoCloseable {

  private final ScriptedInput<T> input;
  private final long length;
  private final Stream<Event<T>> events;
  private final Iterator<Event<T>> rest;
  private long sent;

  private record Event<T>(T value, @Nullable Long timestamp) {}

  private RecordedInput(
      ScriptedInput<T> input, Class<T> type, Path file, @Nullable String timeColumn)
      throws IOException {
    this.input = input;
    input.useJobWatermarks(null);
    // A bad row is refused here, before the job could be blamed for it.
    try (Stream<Event<T>> all = read(file, type, timeColumn)) {
      length = all.mapToLong(event -> 1).sum();
    } catch (IOException | UncheckedIOException e) {
      throw new SetupException(
          "The recording "
              + file
              + " cannot be read as UTF-8 text, packed with gzip if its name ends in .gz: "
              + Words.rootCause(e),
          e);
    }
    if (length == 0) {
      throw new SetupException("The recording " + file + " holds no event.");
    }
    events = read(file, type, timeColumn);
    rest = events.iterator();
  }

  /** Runs the job on its recordings, with outputs in place of its sinks. */
  static void play(LoadedJob job, InspectRequest request, ScriptedJobBuilder builder)
      throws IOException {
    Map<String, Path> files = files(job, request.recordings());
    if (request.timeColumn() == null && needsStampedRecords(job.graph())) {
      throw new SetupException(
          "The job works in event time and assigns no timestamps, so it needs those of its sources."
              + " Name the recordings' column that holds them as "
              + Settings.PREFIX
              + "timeColumn.");
    }
    List<RecordedInput<?>> inputs = new ArrayList<>();
    try {
      for (LoadedJob.End source : job.sources()) {
        inputs.add(
            of(
                builder,
                source.name(),
                source.type(),
                requireNonNull(files.get(source.name())),
                request.timeColumn()));
      }
      job.sinks().forEach(sink -> builder.replaceSink(sink.name(), sink.type()));
      // One after the other, the first would pile up in a join as it never does in production.
      for (long left = inputs.stream().mapToLong(it -> it.length).sum(); left > 0; left--) {
        Collections.min(inputs, Comparator.comparingDouble(it -> (double) it.sent / it.length))
            .sendNext();
      }
      inputs.forEach(it -> it.input.end(ScriptedInput.ANY));
    } finally {
      inputs.forEach(RecordedInput::close);
    }
  }

  @Override
  public void close() {
    events.close();
  }

  private static <T> RecordedInput<T> of(
      ScriptedJobBuilder builder,
      String name,
      Class<T> type,
      Path file,
      @Nullable String timeColumn)
      throws IOException {
    return new RecordedInput<>(builder.replaceSource(name, type), type, file, timeColumn);
  }

  private void sendNext() {
    Event<T> event = rest.next();
    sent++;
    input.send(ScriptedInput.ANY, List.of(event.value()), event.timestamp());
  }

  private static Map<String, Path> files(LoadedJob job, List<String> recordings) {
    List<String> sources = job.sources().stream().map(LoadedJob.End::name).toList();
    Map<String, Path> files = new HashMap<>();
    for (String recording : recordings) {
      String source =
          sources.stream().filter(name -> recording.startsWith(name + "=")).findFirst().orElse("");
      Path file = Path.of(source.isEmpty() ? recording : recording.substring(source.length() + 1));
      files.put(
          source.isEmpty() && sources.size() == 1 && !recording.contains("=")
              ? sources.get(0)
              : source,
          file);
    }
    if (recordings.size() != sources.size() || !files.keySet().containsAll(sources)) {
      throw new SetupException(
          sources.isEmpty()
              ? "The job is run through SQL or a ready-made graph, so its sources can take no recording."
              : "Each source needs one recording, by its uid or name: "
                  + Settings.PREFIX
                  + "recordings="
                  + sources.stream().map(name -> name + "=FILE").collect(joining(",")));
    }
    for (Path file : files.values()) {
      if (!Files.isRegularFile(file)) {
        throw new SetupException("The recording " + file.toAbsolutePath() + " does not exist.");
      }
    }
    return files;
  }

  private static boolean needsStampedRecords(StreamGraph graph) {
    List<StreamOperatorFactory<?>> factories =
        Graphs.nodes(graph).stream().<StreamOperatorFactory<?>>map(Graphs::factory).toList();
    return factories.stream().anyMatch(Operators::waitsForWatermarks)
        && factories.stream()
            .map(Graphs::strategy)
            .allMatch(strategy ->
                strategy == null
                    || strategy.createTimestampAssigner(UnregisteredMetricsGroup::new)
                        instanceof RecordTimestampAssigner);
  }

  // A source of text leaves the parsing to the job.
  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  private static <T> Stream<Event<T>> read(Path file, Class<T> type, @Nullable String timeColumn)
      throws IOException {
    if (type == String.class) {
      if (timeColumn != null) {
        throw new SetupException(
            "The lines of "
                + file
                + " go to the job as text, so they have no column \""
                + timeColumn
                + "\".");
      }
      return lines(file)
          .map(line -> line.startsWith("\uFEFF") ? line.substring(1) : line)
          .filter(line -> !line.isBlank())
          .map(line -> new Event<>(type.cast(line), null));
    }
    return RecordingFiles.rows(file)
        .map(row ->
            new Event<>(
                row.as(type), timeColumn == null ? null : RecordingFiles.millis(row, timeColumn)))
        .read();
  }

  private static Stream<String> lines(Path file) throws IOException {
    InputStream stored = Files.newInputStream(file);
    boolean packed = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    return new BufferedReader(
            new InputStreamReader(
                packed ? new GZIPInputStream(stored) : stored, UTF_8.newDecoder()))
        .lines()
        .onClose(() -> IOUtils.closeQuietly(stored));
  }
}
