package io.github.flinkverify.datastream.checks;

import static io.github.flinkverify.datastream.checks.Streams.env;
import static io.github.flinkverify.datastream.checks.Streams.steady;
import static io.github.flinkverify.datastream.checks.Streams.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.datastream.checks.Streams.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RocksDB's folders must be short enough for Windows, which opens none of over 247 characters. */
class RocksDbFolderTest {

  // A test JVM's temporary folder there, for a user with the longest name that Windows allows.
  private static final String ON_WINDOWS =
      "C:\\Users\\" + "u".repeat(20) + "\\AppData\\Local\\Temp\\flink-verify-123456\\tmp\\";
  private static final int LONGEST_OPERATOR_CLASS = 40;
  private static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));

  // A file for each database that a job saw. What a rerun adds to a static field is taken back.
  private static Path seen;

  @ParameterizedTest
  @ValueSource(strings = {"onRocksDb", "movedToRocksDb"})
  void aDatabaseLiesDirectlyInTheTemporaryFolder(String job, @TempDir Path notes) {
    seen = notes;

    Launched.standard(Jobs.class, job).clean(Check.STATE_BACKEND);

    assertThat(notes.toFile().list())
        .isNotEmpty()
        .allSatisfy(name ->
            assertThat(
                    ON_WINDOWS
                        + name.replace("StreamMap", "o".repeat(LONGEST_OPERATOR_CLASS))
                        + "\\db")
                .hasSizeLessThanOrEqualTo(247));
  }

  static class Jobs {
    @PipelineTest
    void onRocksDb() throws Exception {
      run(env("state.backend.type", "rocksdb"));
    }

    @PipelineTest
    void movedToRocksDb() throws Exception {
      run(env());
    }

    private static void run(StreamExecutionEnvironment env) throws Exception {
      assertEquals(
          2,
          total(env.fromData(steady(2, 2)).keyBy(Event::key).map(new NoteFolders()).uid("note")));
    }
  }

  private static final class NoteFolders extends RichMapFunction<Event, Event> {
    @Override
    public Event map(Event event) throws IOException {
      getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Boolean.class)).update(true);
      String ofThisJob = "job_" + getRuntimeContext().getJobInfo().getJobId() + "*";
      try (var folders = Files.newDirectoryStream(TEMPORARY, ofThisJob)) {
        for (Path folder : folders) {
          Files.writeString(seen.resolve(folder.getFileName()), "");
        }
      }
      return event;
    }
  }
}
