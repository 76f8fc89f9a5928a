package workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Five events each, with the set-up, fixtures and libraries that tests commonly have. */
class EverydayIT extends OnCluster {
  private static final List<String> WRITTEN = new CopyOnWriteArrayList<>();
  private static List<String> lines;

  private StreamExecutionEnvironment env;

  @BeforeAll
  static void export(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("parcels.csv");
    // Each copy of the class has its own weights, so that no two tests share a replay.
    int grams = 100 + Math.floorMod(EverydayIT.class.getName().hashCode(), 800);
    Files.writeString(
        file,
        "p1,north,%1$d,1000\np2,south,%1$d,2000\np1,north,%1$d,3000\np3,north,%1$d,61000\np4,south,%1$d,62000"
            .formatted(grams));
    lines = Files.readAllLines(file);
  }

  @BeforeEach
  void start() {
    WRITTEN.clear();
    env = StreamExecutionEnvironment.getExecutionEnvironment();
  }

  @JobTest
  void parses() throws Exception {
    assertThat(scans().map(scan -> scan.depot).executeAndCollect(10)).hasSize(5).contains("south");
  }

  @JobTest
  void countsEachMinute() throws Exception {
    assertThat(Parcels.perMinute(scans()).executeAndCollect(10))
        .containsExactlyInAnyOrder("north=2", "south=1", "north=1", "south=1");
  }

  @JobTest
  void dropsARepeatedScan() throws Exception {
    Parcels.firstScans(scans()).map(scan -> scan.parcelId).sinkTo(new Written());
    env.execute();

    assertThat(WRITTEN).containsExactlyInAnyOrder("p1", "p2", "p3", "p4");
  }

  @JobTest
  void pairsScansOfOneDepot() throws Exception {
    DataStream<Parcels.Scan> scans = scans();

    assertThat(Parcels.followers(scans, scans).executeAndCollect(10)).containsExactly("p1>p1");
  }

  @JobTest
  void writesInBatches() throws Exception {
    Parcels.batches(scans()).sinkTo(new Written());
    env.execute();

    assertThat(WRITTEN).containsExactlyInAnyOrder("p1", "p2", "p1", "p3", "p4");
  }

  private DataStream<Parcels.Scan> scans() {
    return env.fromData(lines)
        .map(Parcels.Scan::parse)
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Parcels.Scan>forBoundedOutOfOrderness(Duration.ofSeconds(5))
                .withTimestampAssigner((scan, previous) -> scan.time));
  }

  private static final class Written implements Sink<String> {
    @Override
    public SinkWriter<String> createWriter(WriterInitContext context) {
      return new SinkWriter<>() {
        @Override
        public void write(String row, Context unused) {
          WRITTEN.add(row);
        }

        @Override
        public void flush(boolean last) {}

        @Override
        public void close() {}
      };
    }
  }
}
