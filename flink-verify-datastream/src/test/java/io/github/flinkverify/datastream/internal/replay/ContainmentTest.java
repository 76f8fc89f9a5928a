package io.github.flinkverify.datastream.internal.replay;

import static io.github.flinkverify.datastream.internal.replay.KeyedJob.HOUR;
import static io.github.flinkverify.datastream.internal.replay.KeyedJob.launch;
import static io.github.flinkverify.datastream.internal.replay.LeakTest.byPage;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Invented records reach nothing that a test can see. */
class ContainmentTest {
  static final List<String> WRITTEN = new CopyOnWriteArrayList<>();
  static final Consumer<String> WRITER = WRITTEN::add;
  static final Map<String, Long> RATES = new HashMap<>(Map.of("/home", 2L));
  static final Pattern PAGE = Pattern.compile("/\\w+");

  @TempDir static Path folder;

  enum Registry {
    ONLY;

    final List<String> written = WRITTEN;
  }

  @BeforeEach
  void forget() {
    WRITTEN.clear();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          staticList | ContainmentTest.WRITTEN
          helperOfAnotherClass | ContainmentTest.WRITTEN
          staticMethodReference | ContainmentTest.WRITER
          enumSingleton | ContainmentTest.Registry.ONLY
          """)
  void anOperatorThatWritesToAStaticFieldIsNotCopied(String job, String field) {
    assertNotRun(launch(Jobs.class, job), "it uses the static field " + field);
    assertThat(WRITTEN).hasSize(4);
  }

  @Test
  void anOperatorThatWritesAFileIsNotCopied() {
    assertNotRun(launch(Jobs.class, "file"), "it calls Path.of");
    assertThat(folder.resolve("pages")).content().hasLineCount(4);
  }

  @Test
  void pendingTimersFireNowhereThatTheTestCanSee() {
    launch(Jobs.class, "timerOnTheClock").passed();
    assertThat(WRITTEN).isEmpty();
  }

  @Test
  void anOperatorThatOnlyReadsConstantsIsCopied() {
    launch(Jobs.class, "constants").error(Check.STATE_GROWTH);
  }

  @Test
  void aCopyThatDoesNotReproduceTheOutputIsNotBelieved() {
    assertNotRun(launch(Jobs.class, "changedSinceTheRun"), "its copy did not emit what it had");
  }

  private static void assertNotRun(Launched launched, String reason) {
    assertThat(launched.passed().findings(Check.STATE_GROWTH)).isEmpty();
    assertThat(launched.outcomes(Check.STATE_GROWTH))
        .singleElement()
        .satisfies(it -> assertThat(it.reason()).contains(reason));
  }

  static final class Client {
    void send(String page) {
      WRITTEN.add(page);
    }
  }

  static class Jobs {
    static long factor;

    @PipelineTest
    void staticList() throws Exception {
      leak((view, scope) -> WRITTEN.add(view.page()));
    }

    @PipelineTest
    void helperOfAnotherClass() throws Exception {
      leak((view, scope) -> Optional.of(view.page()).ifPresent(new Client()::send));
    }

    @PipelineTest
    void staticMethodReference() throws Exception {
      leak((view, scope) -> WRITER.accept(view.page()));
    }

    @PipelineTest
    void enumSingleton() throws Exception {
      leak((view, scope) -> Registry.ONLY.written.add(view.page()));
    }

    @PipelineTest
    void file() throws Exception {
      String file = folder.resolve("pages").toString();
      leak((view, scope) ->
          Files.writeString(
              Path.of(file),
              view.page() + "\n",
              StandardOpenOption.CREATE,
              StandardOpenOption.APPEND));
    }

    @PipelineTest
    void timerOnTheClock() throws Exception {
      byPage()
          .onTimer(scope -> WRITTEN.add("timeout"))
          .run((view, scope) ->
              scope
                  .timers()
                  .registerProcessingTimeTimer(scope.timers().currentProcessingTime() + HOUR));
    }

    @PipelineTest
    void constants() throws Exception {
      leak((view, scope) ->
          scope.out().collect(PAGE.matcher(view.page()).matches() + " " + RATES.get(view.page())));
    }

    @PipelineTest
    void changedSinceTheRun() throws Exception {
      factor = 2;
      leak((view, scope) -> scope.out().collect("" + factor * view.millis()));
      factor = 3;
    }

    private static void leak(KeyedJob.OnEvent<LeakTest.View> also) throws Exception {
      byPage()
          .run((view, scope) -> {
            scope.list().add(view.millis());
            also.on(view, scope);
          });
    }
  }
}
