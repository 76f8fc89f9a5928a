package io.github.flinkverify.datastream.internal.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.util.LinkedHashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class UserValuesTest {

  record Sale(String shop, DayOfWeek day, List<Integer> amounts) {}

  static final class Cached {
    final int value;
    transient String text;

    Cached(int value, String text) {
      this.value = value;
      this.text = text;
    }
  }

  @Test
  void aDigestFollowsContentAndNotIdentity() {
    assertThat(UserValues.digest(new Cached(1, "a")))
        .isEqualTo(UserValues.digest(new Cached(1, "a")))
        .isNotEqualTo(UserValues.digest(new Cached(2, "a")));
    assertThat(UserValues.digest(List.of(1, 2))).isNotEqualTo(UserValues.digest(List.of(2, 1)));
    assertThat(UserValues.digest(new LinkedHashSet<>(List.of(1, 2))))
        .isEqualTo(UserValues.digest(new LinkedHashSet<>(List.of(2, 1))));
  }

  // Baselines store digests, so a change here would make each of them report a changed input.
  @Test
  void aDigestIsTheSameInEveryRelease() {
    assertThat(UserValues.digest(new Sale("a", DayOfWeek.MONDAY, List.of(1))))
        .isEqualTo(-8389195236650252416L);
  }

  @Test
  void aDifferenceNamesItsFieldAndCanLeaveOutTransientOnes() {
    assertThat(
            UserValues.difference(List.of(new Cached(1, "a")), List.of(new Cached(1, null)), true))
        .isEqualTo(".text");
    assertThat(UserValues.difference(new Cached(1, "a"), new Cached(1, null), false)).isNull();
  }

  @Test
  void estrangedCopiesHashAlikeUnlessAnIdentityIsInside() throws Exception {
    Sale plain = new Sale("a", null, List.of(1));
    Sale withEnum = new Sale("a", DayOfWeek.MONDAY, List.of(1));

    assertThat(UserValues.estrange(plain)).isNotSameAs(plain).hasSameHashCodeAs(plain);
    assertThat(UserValues.estrange(withEnum))
        .doesNotHaveSameHashCodeAs(withEnum)
        .hasToString(withEnum.toString());
  }
}
