package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.github.flinkverify.internal.verdict.TestResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class ShardMergeTest {

  @TempDir Path shards;
  @TempDir Path out;

  @Test
  void aShardFromBeforeCausesAndForecastsMergesWhole(@TempDir Path merged) throws IOException {
    Path shard = Path.of("src/test/resources/schema-1/report.json");

    Reports reports = Reports.merge(List.of(shard));
    reports.writeTo(merged);

    JsonMapper json = new JsonMapper();
    assertThat(json.readTree(merged.resolve("report.json")).get("tests"))
        .isEqualTo(json.readTree(shard).get("tests"));
    assertThat(reports.coverage()).get().asString().contains("recovery ran in 0 of 1 test");
  }

  @Test
  void theMergedReportIsThatOfTheWholeRun() throws IOException {
    List<TestResult> all = Runs.mixed();
    write("b", Runs.facts("shop", 1, new Shard(1, 3, "x")), all.subList(0, 2));
    write("a/deep", Runs.facts("shop", 1, new Shard(2, 3, "x")), all.subList(2, 6));
    write("c", Runs.facts("shop", 1, new Shard(3, 3, "x")), List.of());
    Runs.reports(all).writeTo(out.resolve("whole"));

    Reports.merge(List.of(shards)).writeTo(out.resolve("merged"));

    Report merged = ReportJson.read(out.resolve("merged/report.json"));
    assertThat(merged.tests()).isEqualTo(ReportJson.read(out.resolve("whole/report.json")).tests());
    assertThat(merged.shard()).isNull();
    assertThat(out.resolve("merged/TEST-shop.CartIT.xml"))
        .hasSameBinaryContentAs(out.resolve("whole/TEST-shop.CartIT.xml"));
  }

  @Test
  void aShardsDeadForkFailsTheWhole() throws IOException {
    shard("a", 1, 2);
    write("b", Runs.facts("shop", 1, new Shard(2, 2, "x"), "The fork died."), List.of());

    Totals totals = Reports.merge(List.of(shards)).totals();

    assertThat(totals.failed()).isTrue();
    assertThat(totals.problems()).containsExactly("Shard 2/2 of shop: The fork died.");
  }

  @Test
  void missingShardsAreNamed() throws IOException {
    shard("a", 1, 4);
    shard("b", 3, 4);

    refused("Missing shards of shop: 2/4, 4/4.");
  }

  @Test
  void eachModuleMustBeComplete() throws IOException {
    shard("a", 1, 2);
    shard("b", 2, 2);
    write("c", Runs.facts("billing", 1, new Shard(1, 2, "y")), Runs.mixed());
    refused("Missing shards of billing: 2/2.");

    write("d", Runs.facts("billing", 1, new Shard(2, 2, "y")), List.of());
    assertThat(Reports.merge(List.of(shards)).totals().tests()).isEqualTo(8);
  }

  @Test
  void aShardThatIsThereTwiceIsRefused() throws IOException {
    shard("a", 1, 2);
    shard("b", 1, 2);

    refused("Shard 1/2 of shop is there twice");
  }

  @Test
  void aFileThatIsNamedTwiceCountsOnce() throws IOException {
    Path file = shard("a", 1, 1);

    assertThat(Reports.merge(List.of(shards, file)).totals().tests()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "2, 2, x, seed is 1",
    "1, 3, x, number of shards is 2",
    "1, 2, y, tests and code is x"
  })
  void shardsOfDifferentRunsAreRefused(long seed, int count, String suite, String cause)
      throws IOException {
    shard("a", 1, 2);
    write("b", Runs.facts("shop", seed, new Shard(2, count, suite)), List.of());

    refused("different runs", cause);
  }

  @Test
  void aRunThatWasNotSplitIsRefused() throws IOException {
    Runs.reports(Runs.mixed()).writeTo(shards);

    refused("is not a shard");
  }

  @Test
  void nothingToMergeIsRefused() {
    refused("There is no report.json to merge");
    assertThatIOException()
        .isThrownBy(() -> Reports.merge(List.of(shards.resolve("absent"))))
        .withMessageContaining("absent does not exist");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (?s).*               | ''                | it is empty
          (?s)"status.*        | ''                | End of input
          (?s)$                | {}                | malformed JSON
          "passed"             | "green"           | status is missing or not valid
          "findings"           | "other"           | findings is missing
          "schemaVersion":1    | "schemaVersion":2 | has schemaVersion 2
          "schemaVersion":1    | "version":1       | is not a flink-verify report
          "index":1            | "index":9         | calls itself shard 9/1
          """)
  void aDamagedFileIsNamedWithTheCause(String pattern, String replacement, String cause)
      throws IOException {
    Path file = shard("a", 1, 1);
    Files.writeString(file, Files.readString(file).replaceFirst(pattern, replacement));

    refused("report.json", cause);
  }

  @Test
  void aByteOrderMarkAndWindowsLineEndsChangeNothing() throws IOException {
    Path file = shard("a", 1, 1);
    Report clean = ReportJson.read(file);
    Files.writeString(file, "\ufeff" + Files.readString(file).replace(",\"", ",\r\n\""), UTF_8);

    assertThat(ReportJson.read(file)).isEqualTo(clean);
  }

  @Test
  void anotherEncodingIsNamed() throws IOException {
    Path file = shard("a", 1, 1);
    Files.writeString(file, Files.readString(file), UTF_16);

    refused("it is not UTF-8");
  }

  private void refused(String... cause) {
    assertThatIOException()
        .isThrownBy(() -> Reports.merge(List.of(shards)))
        .withMessageContainingAll(cause);
  }

  private Path shard(String folder, int index, int count) throws IOException {
    RunFacts run = Runs.facts("shop", 1, new Shard(index, count, "x"));
    return write(folder, run, List.of(Runs.passed("shop.CartIT", "case" + index)));
  }

  private Path write(String folder, RunFacts run, List<TestResult> results) throws IOException {
    Reports.of(run, results, Runs.TEXT).writeTo(shards.resolve(folder));
    return shards.resolve(folder).resolve("report.json");
  }
}
