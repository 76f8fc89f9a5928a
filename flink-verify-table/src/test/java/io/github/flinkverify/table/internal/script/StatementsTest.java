package io.github.flinkverify.table.internal.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class StatementsTest {

  @Test
  void semicolonsInQuotesAndCommentsEndNothing() {
    String text = "SELECT 'it''s;', `a;b` -- it's;\n/* ; */ FROM t; SELECT /*+ HINT(';') */ 2";
    assertThat(Statements.of("f", text))
        .extracting(Statements.Statement::text)
        .containsExactly(
            "SELECT 'it''s;', `a;b` -- it's;\n/* ; */ FROM t", "SELECT /*+ HINT(';') */ 2");
  }

  @Test
  void statementSetsOfBothKindsAreOpened() {
    String text =
        "begin statement set; INSERT 1; END;\nEXECUTE STATEMENT SET\nBEGIN\n INSERT 2;\nEND; -- done";
    assertThat(Statements.of("f", text))
        .containsExactly(
            new Statements.Statement("f, line 1", "INSERT 1"),
            new Statements.Statement("f, line 4", "INSERT 2"));
  }

  @Test
  void aFileSavedOnWindowsGivesTheSameStatements() {
    byte[] saved =
        "\uFEFF-- top\r\nSELECT 'é';\r\n\r\nSELECT 2;\r\n".getBytes(StandardCharsets.UTF_8);
    assertThat(Statements.of("f", saved))
        .isEqualTo(Statements.of("f", "-- top\nSELECT 'é';\n\nSELECT 2"))
        .hasSize(2);
  }

  @Test
  void anotherEncodingIsNamed() {
    assertThatThrownBy(
            () -> Statements.of("job.sql", "SELECT 'é';".getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContaining("job.sql is not in UTF-8");
  }

  @Test
  void anOpenQuoteIsReportedWithItsLine() {
    assertThatThrownBy(() -> Statements.of("f", "SELECT 1;\nSELECT 'x;"))
        .hasMessage("f, line 2: this ' is never closed.");
  }
}
