package io.github.flinkverify.table.internal.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class CellsTest {

  private static final DataType PRICED =
      DataTypes.ROW(DataTypes.FIELD("price", DataTypes.DECIMAL(4, 2).notNull()));

  @Test
  void aNumberTakesItsColumnsScale() {
    assertThat(Cells.row("t", Row.of(1.5), PRICED)).isEqualTo(Row.of(new BigDecimal("1.50")));
  }

  @Test
  void aValueThatWouldChangeOrVanishIsRefused() {
    for (Object price : new Object[] {1.234, 100, Double.NaN, "1", null}) {
      assertThatThrownBy(() -> Cells.row("t", Row.of(price), PRICED))
          .hasMessageStartingWith("t.price is DECIMAL(4, 2) NOT NULL");
    }
  }
}
