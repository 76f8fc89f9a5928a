package io.github.flinkverify.datastream.junit;

import static io.github.flinkverify.Check.RECOVERY;
import static io.github.flinkverify.datastream.junit.Counting.TOTAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.internal.verdict.Outcome;
import io.github.flinkverify.spi.observation.Omission;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.junit.jupiter.InjectSoftAssertions;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestInstanceFactory;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePostProcessor;
import org.junit.jupiter.api.extension.TestInstancePreDestroyCallback;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A further run of a test has all that JUnit does for a test, and nothing that it does for a class.
 */
class LifeCycleTest {
  @Test
  void anExtensionEmptiesItsTableForEachRun() throws Exception {
    LaunchedClass launched = LaunchedClass.of(Tables.class);

    launched.one("faulty").error(RECOVERY);
    launched.one("sound").clean(RECOVERY);
  }

  static class Tables {
    // No field leads to it, so only the extension can empty it.
    private static final ThreadLocal<Set<Integer>> TABLE = new ThreadLocal<>();

    @RegisterExtension final BeforeEachCallback emptying = context -> TABLE.set(new HashSet<>());

    @PipelineTest
    void faulty() throws Exception {
      TABLE.get().addAll(Counting.faulty());
      assertThat(TABLE.get()).contains(TOTAL);
    }

    @PipelineTest
    void sound() throws Exception {
      assertThat(TABLE.get()).isEmpty();
      TABLE.get().addAll(Counting.sound());
      assertThat(TABLE.get()).contains(TOTAL);
    }
  }

  @Test
  void aFailureThatAnExtensionRaisesAfterTheMethodCounts() throws Exception {
    LaunchedClass launched = LaunchedClass.of(Soft.class);

    launched.one("faulty").error(RECOVERY);
    assertThat(launched.one("wrong").failure()).hasMessageContaining("13");
    assertThat(launched.one("wrong").verdict().errors()).isEmpty();
  }

  @ExtendWith(SoftAssertionsExtension.class)
  static class Soft {
    @InjectSoftAssertions SoftAssertions softly;

    @PipelineTest
    void faulty() throws Exception {
      softly.assertThat(Counting.faulty()).contains(TOTAL);
    }

    @PipelineTest
    void wrong(SoftAssertions injected) throws Exception {
      injected.assertThat(Counting.sound()).contains(13);
    }
  }

  @Test
  void eachRunHasEveryStepOfATestAndTheClassIsSetUpOnce() throws Exception {
    LaunchedClass.of(Logged.class).one("sound").clean(RECOVERY);

    assertThat(Steps.LOG.toString())
        .matches(
            "beforeAll (factory postProcess callback beforeEach test afterEach closed preDestroy ){2,}passed afterAll ");
  }

  static class Steps
      implements TestInstanceFactory,
          TestInstancePostProcessor,
          BeforeEachCallback,
          AfterEachCallback,
          TestInstancePreDestroyCallback,
          TestWatcher {
    static final StringBuffer LOG = new StringBuffer();

    @Override
    public Object createTestInstance(TestInstanceFactoryContext type, ExtensionContext context) {
      LOG.append("factory ");
      return new Logged(TOTAL);
    }

    @Override
    public void postProcessTestInstance(Object instance, ExtensionContext context) {
      LOG.append("postProcess ");
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      LOG.append("callback ");
    }

    @Override
    public void afterEach(ExtensionContext context) {
      LOG.append("closed ");
    }

    @Override
    public void preDestroyTestInstance(ExtensionContext context) {
      LOG.append("preDestroy ");
    }

    @Override
    public void testSuccessful(ExtensionContext context) {
      LOG.append("passed ");
    }
  }

  @ExtendWith(Steps.class)
  record Logged(int expected) {
    @BeforeAll
    static void beforeAll() {
      Steps.LOG.append("beforeAll ");
    }

    @BeforeEach
    void beforeEach() {
      Steps.LOG.append("beforeEach ");
    }

    @PipelineTest
    void sound() throws Exception {
      Steps.LOG.append("test ");
      assertThat(Counting.sound()).contains(expected);
    }

    @AfterEach
    void afterEach() {
      Steps.LOG.append("afterEach ");
    }

    @AfterAll
    static void afterAll() {
      Steps.LOG.append("afterAll ");
    }
  }

  @Test
  void templatesAndNestedTestsHaveOneResultForEachInvocation() throws Exception {
    LaunchedClass launched = LaunchedClass.of(Shapes.class);

    assertThat(launched.all("parameterized")).hasSize(2);
    launched.all("parameterized").get(0).clean(RECOVERY);
    launched.all("parameterized").get(1).error(RECOVERY);
    assertThat(launched.all("repeated")).hasSize(2).allSatisfy(it -> it.clean(RECOVERY));
    launched.one("nested").clean(RECOVERY);
    assertThat(launched.one("disabled").failure()).hasMessage("not today");
    assertThat(launched.one("aborted").failure())
        .isInstanceOf(org.opentest4j.TestAbortedException.class);
  }

  static class Shapes {
    private final Path injected;

    @TempDir Path folder;

    Shapes(@TempDir Path injected) {
      this.injected = injected;
    }

    @PipelineTest
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void parameterized(boolean sound) throws Exception {
      assertThat(sound ? Counting.sound() : Counting.faulty()).contains(TOTAL);
    }

    @PipelineTest
    @RepeatedTest(2)
    void repeated(RepetitionInfo repetition, @TempDir Path own) throws Exception {
      Files.createFile(own.resolve("out" + repetition.getCurrentRepetition()));
      assertThat(Counting.sound()).contains(TOTAL);
    }

    @PipelineTest
    @Disabled("not today")
    void disabled() {}

    @PipelineTest
    void aborted() {
      Assumptions.abort("no broker");
    }

    @Nested
    class Inner {
      @PipelineTest
      void nested() throws Exception {
        Files.createFile(folder.resolve("out"));
        Files.createFile(injected.resolve("once"));
        assertThat(Counting.sound()).contains(TOTAL);
      }
    }
  }

  @Test
  void aParameterizedClassKeepsItsArguments() throws Exception {
    List<Launched> invocations = LaunchedClass.of(Twins.class).all("counts");

    assertThat(invocations).hasSize(2);
    invocations.get(0).clean(RECOVERY);
    invocations.get(1).error(RECOVERY);
  }

  @ParameterizedClass
  @ValueSource(booleans = {true, false})
  static class Twins {
    @org.junit.jupiter.params.Parameter boolean sound;

    @PipelineTest
    void counts() throws Exception {
      assertThat(sound ? Counting.sound() : Counting.faulty()).contains(TOTAL);
    }
  }

  @Test
  void aTimeoutOfTheTestsOwnBlamesNoCondition() throws Exception {
    LaunchedClass launched = LaunchedClass.of(Timed.class);

    launched.one("onAnotherThread").error(RECOVERY);
    assertThat(launched.one("slowUnderACrash").passed().outcomes(RECOVERY))
        .extracting(Outcome::status)
        .containsOnly(Outcome.Status.NOT_RUN);
  }

  static class Timed {
    @PipelineTest
    @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void onAnotherThread() throws Exception {
      assertThat(Counting.faulty()).contains(TOTAL);
    }

    @PipelineTest
    void slowUnderACrash() throws Exception {
      if (!Counting.faulty().contains(TOTAL)) {
        throw new TimeoutException("as @Timeout throws it");
      }
    }
  }

  @Test
  void aTestThatFailsOnlyWhileItIsWatchedPassesUnchecked() throws Exception {
    Launched launched = LaunchedClass.of(SeesTheProbes.class).one("sound").passed();

    assertThat(launched.outcomes(RECOVERY))
        .extracting(Outcome::cause)
        .containsExactly(Omission.Cause.OWN_FAILURE);
  }

  static class SeesTheProbes {
    @PipelineTest
    void sound() throws Exception {
      List<String> stacks =
          StreamExecutionEnvironment.getExecutionEnvironment()
              .fromData(1)
              .map(any -> Arrays.toString(new Throwable().getStackTrace()))
              .executeAndCollect(1);
      assertThat(stacks).singleElement().asString().doesNotContain(".internal.probe.");
    }
  }

  @Test
  void testsThatRunAtOnceKeepTheirOwnVerdicts() throws Exception {
    LaunchedClass launched =
        LaunchedClass.of(
            AtOnce.class,
            Map.of(
                "junit.jupiter.execution.parallel.enabled", "true",
                "junit.jupiter.execution.parallel.mode.default", "concurrent",
                "junit.jupiter.execution.parallel.config.strategy", "fixed",
                "junit.jupiter.execution.parallel.config.fixed.parallelism", "2"));

    launched.one("faulty").error(RECOVERY);
    launched.one("sound").clean(RECOVERY);
  }

  static class AtOnce {
    private static final CountDownLatch BOTH = new CountDownLatch(2);

    private final StreamExecutionEnvironment env =
        StreamExecutionEnvironment.getExecutionEnvironment();

    @BeforeEach
    void meet() throws InterruptedException {
      BOTH.countDown();
      BOTH.await();
    }

    @PipelineTest
    void faulty() throws Exception {
      assertThat(Counting.faulty(env)).contains(TOTAL);
    }

    @PipelineTest
    void sound() throws Exception {
      assertThat(Counting.sound(env)).contains(TOTAL);
    }
  }
}
