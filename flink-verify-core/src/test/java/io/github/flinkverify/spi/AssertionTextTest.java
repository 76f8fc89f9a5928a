package io.github.flinkverify.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AssertionTextTest {

  @Test
  void twoLongListsAreCutToWhereverTheyDiffer() {
    List<Integer> all = IntStream.range(0, 400).boxed().toList();
    for (int lost = 1; lost < 399; lost++) {
      String expected = all.toString();
      String actual = expected.replace(" " + lost + ",", "");

      String brief =
          AssertionText.brief("expected: <" + expected + "> but was: <" + actual + ">", 300);

      assertThat(brief)
          .hasSizeLessThan(620)
          .containsSubsequence(
              (lost - 1) + ", " + lost + ", ", "but was", (lost - 1) + ", " + (lost + 1));
    }
  }

  @Test
  void aShortMessageStaysAsItIs() {
    assertThat(AssertionText.brief("expected: <3> but was: <4>", 300))
        .isEqualTo("expected: <3> but was: <4>");
  }
}
