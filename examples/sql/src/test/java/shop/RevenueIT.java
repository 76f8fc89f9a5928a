package shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.recording.Recording;
import io.github.flinkverify.table.SqlPipeline;
import io.github.flinkverify.table.TableInput;
import io.github.flinkverify.table.TableOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.BeforeEach;

class RevenueIT {

  @BeforeEach
  void load(SqlPipeline job) throws IOException {
    job.load(Path.of("src/main/sql/revenue.sql"));
  }

  @PipelineTest
  void aMinuteIsReportedOnceTheWatermarkHasPassedIt(SqlPipeline job) {
    TableInput orders = job.input("orders");
    TableOutput revenue = job.output("revenue_per_minute");

    orders.insert("o1", "EU", 25, "2026-03-01 10:00:10");
    orders.insert("o2", "EU", 17.5, "2026-03-01 10:00:50");
    assertThat(revenue.takeChangelog()).isEmpty();

    job.crashAndRestore();
    orders.insert("o3", "US", 40, "2026-03-01 10:01:05");
    assertThat(revenue.takeChangelog()).containsExactly(revenue("EU", "10:00", "42.50"));
  }

  @PipelineTest
  void eachOrderUpdatesItsRegionsCount(SqlPipeline job) {
    TableOutput counts = job.output("order_counts");

    job.input("orders").insert("o1", "EU", 25, "2026-03-01 10:00:10");
    job.input("orders").insert("o2", "EU", 10, "2026-03-01 10:00:20");

    assertThat(counts.takeChangelog())
        .containsExactly(Row.of("EU", 1L), Row.ofKind(RowKind.UPDATE_AFTER, "EU", 2L));
    assertThat(counts.table()).containsExactly(Row.of("EU", 2L));
  }

  @PipelineTest
  void recordedOrdersAddUp(SqlPipeline job) {
    job.input("orders").replay(Recording.csvResource("/orders.csv"));
    job.end();

    assertThat(job.output("revenue_per_minute").table())
        .containsExactlyInAnyOrder(
            revenue("EU", "10:00", "30.00"),
            revenue("US", "10:00", "40.50"),
            revenue("EU", "10:01", "10.00"),
            revenue("US", "10:02", "12.00"));
  }

  // Remove @Allow to see the finding fail the build.
  @PipelineTest
  @Allow(check = Check.LATE_EVENTS, upTo = 1, reason = "an order this far behind is not counted")
  void anOrderThatMissesItsMinuteIsDropped(SqlPipeline job) {
    job.input("orders").insert("o1", "EU", 25, "2026-03-01 10:00:10");
    job.input("orders").insert("o2", "EU", 10, "2026-03-01 10:01:30");
    job.input("orders").insert("o3", "EU", 99, "2026-03-01 10:00:40");
    job.end();

    assertThat(job.output("revenue_per_minute").table())
        .containsExactly(revenue("EU", "10:00", "25.00"), revenue("EU", "10:01", "10.00"));
  }

  private static Row revenue(String region, String minute, String amount) {
    return Row.of(region, LocalDateTime.parse("2026-03-01T" + minute), new BigDecimal(amount));
  }
}
