package io.github.flinkverify.maven.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.spi.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitTest {
  @Test
  void thePartsHoldEverythingOnceAndDifferByOneAtMost() {
    for (int size = 0; size < 40; size++) {
      List<Integer> all = IntStream.range(0, size).boxed().toList();
      for (int count = 1; count < 12; count++) {
        List<Integer> joined = new ArrayList<>();
        for (int index = 1; index <= count; index++) {
          List<Integer> part = new Split(index, count).of(all);
          assertThat(part.size()).isBetween(size / count, size / count + 1);
          joined.addAll(part);
        }
        assertThat(joined).isEqualTo(all);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0/5", "6/5", "2", "2/0", "-1/5", "a/b", "1/99999999999"})
  void aShardThatIsNotOneOfItsCountIsRefused(String shard) {
    assertThatThrownBy(() -> Split.parse(shard))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining(shard);
  }
}
