package io.github.flinkverify.datastream.failures;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job that writes through Flink's FileSink. */
final class FileRows {
  private FileRows() {}

  /** Writes every number to files, and returns those that were committed. */
  static List<Long> written(StreamExecutionEnvironment env, Path folder) throws Exception {
    env.enableCheckpointing(60_000);
    env.fromData(Numbers.ALL)
        .keyBy(number -> number)
        .reduce(Long::sum)
        .uid("sum")
        .sinkTo(
            org.apache.flink.connector.file.sink.FileSink.forRowFormat(
                    new org.apache.flink.core.fs.Path(folder.toUri()),
                    new SimpleStringEncoder<Long>())
                .build())
        .uid("files");
    env.execute();
    List<Long> rows = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file :
          files.filter(it -> it.getFileName().toString().startsWith("part-")).toList()) {
        Files.readAllLines(file).forEach(line -> rows.add(Long.valueOf(line)));
      }
    }
    return rows.stream().sorted().toList();
  }
}
