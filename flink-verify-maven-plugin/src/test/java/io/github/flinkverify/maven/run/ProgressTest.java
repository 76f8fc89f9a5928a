package io.github.flinkverify.maven.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.report.SafeText;
import java.util.List;
import org.apache.maven.plugin.logging.SystemStreamLog;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private static final TestResult.Problem DEATH = new TestResult.Problem("Lost", "died", "died");
  private static final Node ENGINE = new Node("e", "", "", "", null);
  private static final Node TYPE = new Node("e/A", "A", "A", "", null);
  private static final Node FIRST = new Node("e/A/one", "A", "A", "one", null);
  private static final Node SECOND = new Node("e/A/oneMore", "A", "A", "oneMore", null);
  private static final Node ELSEWHERE = new Node("e/AB/one", "AB", "AB", "one", null);

  private final CollectedResults collected =
      new CollectedResults(new Console(new SystemStreamLog(), new SafeText(List.of()), List.of()));
  private final Progress progress = new Progress(List.of(FIRST, SECOND, ELSEWHERE), collected);

  @Test
  void aDeathInATestFailsOnlyThatTest() {
    enter(ENGINE, TYPE, FIRST);
    assertThat(progress.blame(DEATH)).isTrue();
    assertThat(collected.results()).extracting(TestResult::methodName).containsExactly("one");
    assertThat(progress.waiting()).containsExactly(SECOND, ELSEWHERE);
  }

  @Test
  void aDeathInTheSetUpOfAClassFailsItsTests() {
    enter(ENGINE, TYPE);
    assertThat(progress.blame(DEATH)).isTrue();
    assertThat(collected.results())
        .extracting(TestResult::methodName)
        .containsExactly("one", "oneMore");
    assertThat(progress.waiting()).containsExactly(ELSEWHERE);
  }

  @Test
  void aDeathOutsideAnyClassIsNotWorthAnotherJvm() {
    enter(ENGINE);
    assertThat(progress.blame(DEATH)).isFalse();
  }

  @Test
  void aTestThatRanBesideAStuckOneIsNotForgotten() {
    enter(ENGINE, TYPE, FIRST, ELSEWHERE);
    progress.hear(
        new ForkMessage.Concluded(FIRST.id(), FIRST.unchecked(TestResult.Status.ERROR, DEATH)));
    progress.abandon();
    assertThat(collected.problems()).singleElement().asString().startsWith("AB.one lost its JVM");
    assertThat(progress.waiting()).containsExactly(SECOND);
  }

  @Test
  void anInvocationThatRunsAgainCountsOnce() {
    Node invocation = new Node("e/A/one/1", "A", "A", "one", "[1]");
    ForkMessage passed =
        new ForkMessage.Concluded(
            invocation.id(), invocation.unchecked(TestResult.Status.PASSED, null));
    enter(ENGINE, TYPE, FIRST, invocation);
    progress.hear(passed);

    Progress again = new Progress(List.of(FIRST), collected);
    again.hear(passed);
    again.hear(new ForkMessage.Left(FIRST));

    assertThat(collected.results()).hasSize(1);
  }

  private void enter(Node... nodes) {
    for (Node node : nodes) {
      progress.hear(new ForkMessage.Entered(node));
    }
  }
}
