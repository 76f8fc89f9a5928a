package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SafeTextTest {

  private final SafeText plain = new SafeText(List.of());

  @Test
  void leavesOrdinaryTextAlone() {
    String text = "Zoë 🚀\n\tat Job::main ## [1] 100%";
    assertThat(plain.forConsole(text)).isEqualTo(text);
  }

  @Test
  void spellsOutControlCharacters() {
    assertThat(plain.clean("a\u001b[2J\r\0\u009b\u202e\ud800\r\nb"))
        .isEqualTo("a\\u001b[2J\\u000d\\u0000\\u009b\\u202e\\ud800\nb");
  }

  @Test
  void defusesTheCommandsOfCiServers() {
    assertThat(plain.forConsole("::error::a\n \t::stop-commands::b ##[error]c ##teamcity[d]"))
        .isEqualTo("\\::error::a\n \t\\::stop-commands::b ##\\[error]c ##\\teamcity[d]");
  }

  @Test
  void masksSecretsThatOverlap() {
    assertThat(new SafeText(List.of("abcd", "cdef", " ")).clean("1 abcdef 2")).isEqualTo("1 *** 2");
  }

  @Test
  void masksASecretThatWasCutShort() {
    assertThat(Runs.TEXT.clean("Login[key=hunter2-s3...")).isEqualTo("Login[key=***...");
  }

  @Test
  void masksASecretOfSeveralLinesOnceIndented() {
    String key = "MIIEvQIB\nADANBgkq";
    assertThat(new SafeText(List.of(key)).clean(key.indent(2))).isEqualTo("  ***\n  ***\n");
  }

  @Test
  void noMixOfFragmentsLeavesACommandAControlOrASecret() {
    List<String> fragments =
        List.of(
            ":",
            "::",
            "#",
            "##",
            "[",
            "\n",
            "\r",
            " ",
            "\u00a0",
            "\u0085",
            "\u001b",
            "x",
            Runs.SECRET);
    Random random = new Random(1);
    for (int round = 0; round < 5_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(8, 0, fragments.size()).mapToObj(fragments::get).forEach(text::append);
      assertThat(Runs.TEXT.forConsole(text.toString()))
          .doesNotContain(Runs.SECRET, "##[", "\r", "\u001b", "\u0085")
          .doesNotContainPattern("(?m)^\\h*::");
    }
  }
}
