package io.github.flinkverify.maven.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.internal.fork.wire.ForkMessage.Node;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
  private static final List<Node> TESTS =
      List.of(
          test("shop.SumIT", "sound"),
          test("shop.SumIT", "faulty"),
          test("shop.SumIT$Eu", "nested"),
          test("other.JoinIT", "soundToo"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SumIT                  | sound faulty nested
          shop.SumIT             | sound faulty nested
          **/shop/*.java         | sound faulty nested
          SumIT#sound+faulty     | sound faulty
          shop.SumIT$Eu#nested   | nested
          *IT#sound*             | sound soundToo
          *IT#sound*,!JoinIT     | sound
          !SumIT                 | soundToo
          !SumIT#faulty          | sound nested soundToo
          '#faulty'              | faulty
          %regex[.*Join.*]       | soundToo
          """)
  void patternsMeanWhatTheyMeanToFailsafe(String pattern, String methods, @TempDir Path classes)
      throws IOException {
    for (Node test : TESTS) {
      Path file = classes.resolve(test.className().replace('.', '/') + ".class");
      Files.createDirectories(file.getParent());
      Files.write(file, new byte[0]);
    }
    Selection selection =
        new Selection(pattern, List.of(), List.of("Ignored*", "SumIT"), List.of(), List.of());
    List<String> searched = selection.request(classes).classes();
    assertThat(
            TESTS.stream()
                .filter(test -> searched.contains(test.className()))
                .filter(selection::includes)
                .map(Node::methodName))
        .containsExactly(methods.split(" "));
  }

  @Test
  void aPatternThatCannotBeReadIsRefused() {
    assertThatThrownBy(
            () -> new Selection("%regex[a#b#c]", List.of(), List.of(), List.of(), List.of()))
        .isInstanceOf(SetupException.class);
  }

  private static Node test(String className, String method) {
    return new Node(method, className.split("\\$")[0], className, method, null);
  }
}
