package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ReportsTest {

  @TempDir Path folder;

  @Test
  void totalsCountEachTestOnce() {
    assertThat(Runs.reports(Runs.mixed()).totals().line())
        .isEqualTo("Tests run: 6, Failures: 2, Errors: 1, Skipped: 1");
  }

  @Test
  void aProblemFailsARunWhoseTestsAllPassed() {
    List<TestResult> passed = List.of(Runs.passed("shop.CartIT", "addsUp"));

    assertThat(Runs.reports(passed).totals().failed()).isFalse();
    assertThat(Runs.reports(passed, "The fork died.").totals().failed()).isTrue();
  }

  @Test
  void clearingRemovesReportsAndNothingElse() throws IOException {
    Runs.reports(Runs.mixed()).writeTo(folder);
    Files.writeString(folder.resolve("flink.log"), "kept");

    Reports.clear(folder);

    assertThat(folder.toFile().list()).containsExactly("flink.log");
  }

  @Test
  void surefiresFilesSurviveInASharedFolderEvenForTheSameClass() throws IOException {
    List<Path> theirs =
        List.of(folder.resolve("TEST-shop.CartIT.xml"), folder.resolve("TEST-shop.UnitTest.xml"));
    for (Path file : theirs) {
      Files.writeString(file, "<testsuite/>");
    }

    Runs.reports(Runs.mixed()).writeTo(folder);
    Runs.reports(Runs.mixed()).writeTo(folder);
    assertThat(folder.resolve("TEST-shop.CartIT-flink-verify.xml")).content().contains("addsUp");
    assertThat(folder.toFile().list()).hasSize(6);
    Reports.clear(folder);

    assertThat(folder.toFile().list()).hasSize(2);
    assertThat(theirs).allSatisfy(file -> assertThat(file).hasContent("<testsuite/>"));
  }

  @Test
  void anotherToolsPageIsNeverReplaced() throws IOException {
    Path page = Files.writeString(folder.resolve("index.html"), "<h1>Coverage</h1>");

    assertThatIOException()
        .isThrownBy(() -> Reports.clear(folder))
        .withMessageContaining("flink-verify did not write it");
    assertThat(page).hasContent("<h1>Coverage</h1>");
  }

  @Test
  void aSmallerRunLeavesNothingOfTheLastOne() throws IOException {
    Runs.reports(Runs.mixed(), "The fork died.").writeTo(folder);
    Runs.reports(List.of(Runs.passed("shop.CaféIT$Inner", "addsUp"))).writeTo(folder);

    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("report.json", "index.html", "TEST-shop.Caf%C3%A9IT$Inner.xml");
  }

  @Test
  void aFolderThatCannotBeWrittenIsNamed() throws IOException {
    Path blocked = Files.createFile(folder.resolve("file")).resolve("reports");

    assertThatIOException()
        .isThrownBy(() -> Reports.clear(blocked))
        .withMessageStartingWith("The reports cannot be written to " + blocked);
  }

  @Test
  void noFileHoldsASecretOrAControlCharacter() throws IOException {
    Runs.reports(List.of(Runs.hostile()), Runs.HOSTILE).writeTo(folder);

    assertThat(folder.toFile().listFiles())
        .hasSize(4)
        .allSatisfy(file ->
            assertThat(file)
                .content(UTF_8)
                .contains("100% *** Zoë")
                .doesNotContain(Runs.SECRET, "\u001b", "\0"));
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aShellReadsTheRepeatCommandAsTheWordsThatWereMeant() throws Exception {
    Map<String, String> properties = Map.of("flink-verify.schedule", "it's $HOME; `id` *");
    Verdict verdict =
        new Verdict(List.of(), List.of(), List.of(), List.of(), List.of(), properties);
    TestResult test =
        new TestResult(
            "shop.CartIT$Empty", "addsUp", null, TestResult.Status.FAILED, 1, null, verdict);

    String command = RepeatCommand.of(test, List.of("-pl", "my shop"), Runs.TEXT);

    Process shell = new ProcessBuilder("sh", "-c", "printf '%s\\n' " + command).start();
    assertThat(shell.inputReader().lines())
        .containsExactly(
            "mvn",
            "flink-verify:test",
            "-pl",
            "my shop",
            "-Dflink-verify.test=shop.CartIT$Empty#addsUp",
            "-Dflink-verify.schedule=it's $HOME; `id` *");
  }

  @Test
  void aGoalInFullTakesThePlaceOfThePrefix() {
    List<String> arguments = List.of("a:b:1:test", "-Dflink-verify.adopt");

    assertThat(RepeatCommand.of(Runs.passed("CartIT", "addsUp"), arguments, Runs.TEXT))
        .isEqualTo("mvn a:b:1:test -Dflink-verify.adopt -Dflink-verify.test=CartIT#addsUp");
  }

  @Test
  void theWarmUpRuns() {
    assertThatNoException().isThrownBy(Reports::warmUp);
  }
}
