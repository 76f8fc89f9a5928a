package io.github.flinkverify.table.internal.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;

class FinalTableTest {

  @Test
  void withoutAKeyEachRetractionRemovesOneCopyInAnyOrder() {
    FinalTable table = new FinalTable(List.of());
    Stream.of(
            Row.ofKind(RowKind.DELETE, "b"),
            Row.of("a"),
            Row.of("a"),
            Row.of("a"),
            Row.of("b"),
            Row.ofKind(RowKind.UPDATE_BEFORE, "a"))
        .forEach(table::apply);
    assertThat(table.rows()).containsExactly(Row.of("a"), Row.of("a"));
  }

  @Test
  void withAKeyTheLastChangeWins() {
    FinalTable table = new FinalTable(List.of(0));
    Stream.of(
            Row.of("a", 1),
            Row.of("b", 1),
            Row.ofKind(RowKind.UPDATE_AFTER, "a", 2),
            Row.ofKind(RowKind.DELETE, "b", null))
        .forEach(table::apply);
    assertThat(table.rows()).containsExactly(Row.of("a", 2));
  }
}
