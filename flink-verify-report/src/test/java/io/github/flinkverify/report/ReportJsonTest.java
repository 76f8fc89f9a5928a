package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.github.flinkverify.internal.verdict.TestResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ReportJsonTest {

  private static final JsonMapper JSON = new JsonMapper();

  @TempDir Path folder;

  @Test
  void holdsEachTestWithItsConditionsAndFindings() throws IOException {
    JsonNode report = written(Runs.reports(Runs.mixed()));

    assertThat(report.get("schemaVersion").asInt()).isEqualTo(1);
    assertThat(report.get("tests").values())
        .extracting(test -> test.get("status").asString())
        .containsExactly("passed", "passed", "failed", "failed", "skipped", "failed");
    JsonNode late = report.at("/tests/5");
    assertThat(late.get("className").asString()).isEqualTo("shop.RevenueIT");
    assertThat(late.get("methodName").asString()).isEqualTo("sumsPerRegion");
    assertThat(late.at("/conditions/1"))
        .isEqualTo(
            JSON.readTree(
                """
                {"name": "recovery", "part": "rescaled", "status": "not-run",
                 "reason": "the observed run failed", "cause": "inconclusive"}\
                """));
    assertThat(late.at("/conditions/0/coverage").asString()).isEqualTo("4 operators");
    assertThat(late.at("/findings/0"))
        .isEqualTo(
            JSON.readTree(
                """
                {"check": "late-events", "severity": "error", "operator": "revenue", "count": 21,
                 "message": "21 went wrong.\\nFix: mend it."}\
                """));
  }

  @Test
  void thePublishedSchemaDescribesEveryField() throws IOException {
    List<TestResult> results = new ArrayList<>(Runs.mixed());
    results.add(Runs.hostile());
    RunFacts run = Runs.facts("shop", -1, new Shard(1, 2, "digest"), "The fork died.");
    JsonNode report = written(Reports.of(run, results, Runs.TEXT));

    assertThat(closedSchema().validate(report)).isEmpty();
    ((ObjectNode) report.at("/tests/0")).put("status", "error");
    assertThat(closedSchema().validate(report)).hasSize(1);
  }

  @Test
  void aMillionEventsMakeASmallReport() throws IOException {
    written(Runs.reports(List.of(Runs.late("sums", Runs.job("revenue", 1_000_000)))));

    assertThat(Files.size(folder.resolve("report.json"))).isLessThan(40_000);
  }

  private JsonNode written(Reports reports) throws IOException {
    reports.writeTo(folder);
    return JSON.readTree(folder.resolve("report.json"));
  }

  // The published schema allows more fields. Here none may go undescribed.
  private static Schema closedSchema() throws IOException {
    String schema =
        Files.readString(Path.of("../docs/report.schema.json"))
            .replace("\"properties\":", "\"additionalProperties\": false, \"properties\":");
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(schema);
  }
}
