package io.github.flinkverify.datastream.junit;

import static io.github.flinkverify.Check.RECOVERY;
import static io.github.flinkverify.datastream.junit.Counting.TOTAL;
import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of a class share: further runs neither profit from it nor spoil it. */
class SharedStateTest {
  @Test
  void aLaterTestFindsTheFieldsAsTheFirstRunLeftThem() throws Exception {
    LaunchedClass launched = LaunchedClass.of(InOrder.class);

    launched.one("load").clean(RECOVERY);
    launched.one("query").passed();
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  static class InOrder {
    private static final Map<String, List<Integer>> BY_NAME =
        new HashMap<>(Map.of("all", new ArrayList<>()));
    private static int highest;

    private final List<Integer> rows = new ArrayList<>();
    private int loads;

    @PipelineTest
    @Order(1)
    void load() throws Exception {
      loads++;
      rows.addAll(Counting.sound());
      BY_NAME.get("all").addAll(rows);
      highest = rows.stream().mapToInt(row -> row).max().orElse(0);
      assertThat(rows).hasSize(TOTAL);
    }

    @Test
    @Order(2)
    void query() {
      assertThat(List.of(loads, rows.size(), BY_NAME.get("all").size(), highest))
          .containsExactly(1, TOTAL, TOTAL, TOTAL);
    }
  }

  @Test
  void aLaterTestBuildsOnTheRunThatPassed() throws Exception {
    LaunchedClass launched = LaunchedClass.of(SerialInOrder.class);

    launched.one("load").passed();
    launched.one("query").passed();
  }

  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class SerialInOrder {
    private static final List<Integer> ROWS = new ArrayList<>();

    @PipelineTest
    void load() throws Exception {
      ROWS.addAll(Counting.sound(getExecutionEnvironment().setMaxParallelism(1)));
    }

    @Test
    void query() {
      assertThat(ROWS).hasSize(TOTAL);
    }
  }

  @Test
  void aStaticSetThatNothingClearsHidesNoFault() throws Exception {
    LaunchedClass.of(NeverCleared.class).one("faulty").error(RECOVERY);
  }

  static class NeverCleared {
    static class Sink {
      static final Set<Integer> SEEN = ConcurrentHashMap.newKeySet();
    }

    @PipelineTest
    void faulty() throws Exception {
      Sink.SEEN.addAll(Counting.faulty());
      assertThat(Sink.SEEN).contains(TOTAL);
    }
  }

  @Test
  void aCounterOfUniqueNamesNeverGoesBack() throws Exception {
    assertThat(LaunchedClass.of(Topics.class).all("sound"))
        .hasSize(2)
        .allSatisfy(it -> it.clean(RECOVERY));
  }

  static class Topics {
    private static final AtomicInteger NEXT = new AtomicInteger();

    @TempDir static Path broker;

    @PipelineTest
    @RepeatedTest(2)
    void sound() throws Exception {
      Files.createFile(broker.resolve("topic-" + NEXT.incrementAndGet()));
      assertThat(Counting.sound()).contains(TOTAL);
    }
  }

  @Test
  void anEnvironmentFromTheClassesSetUpServesEveryTest() throws Exception {
    LaunchedClass launched = LaunchedClass.of(OneEnvironment.class);

    launched.one("plain").passed();
    launched.one("faulty").error(RECOVERY);
    launched.one("sound").clean(RECOVERY);
    launched.one("findsItAsItWasMade").passed();
  }

  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  static class OneEnvironment {
    private static final StreamExecutionEnvironment IN_A_FIELD = getExecutionEnvironment();
    private static StreamExecutionEnvironment env;

    @BeforeAll
    static void makeIt() {
      env = getExecutionEnvironment().setParallelism(1);
    }

    @Test
    @Order(1)
    void plain() {
      assertThat(env.getParallelism()).isEqualTo(1);
    }

    @PipelineTest
    @Order(2)
    void faulty() throws Exception {
      assertThat(Counting.faulty(IN_A_FIELD)).contains(TOTAL);
    }

    @PipelineTest(parallelism = 3)
    @Order(3)
    void sound() throws Exception {
      assertThat(env.getParallelism()).isEqualTo(3);
      assertThat(Counting.sound(env)).contains(TOTAL);
    }

    @Test
    @Order(4)
    void findsItAsItWasMade() throws Exception {
      assertThat(env.getParallelism()).isEqualTo(1);
      assertThat(env.getConfig().isObjectReuseEnabled()).isFalse();
      assertThat(Counting.sound(env)).contains(TOTAL);
    }
  }

  @Test
  void aJobThatIsBuiltInTheClassesSetUpRunsAgain() throws Exception {
    LaunchedClass.of(BuiltOnce.class).one("sound").clean(RECOVERY);
  }

  static class BuiltOnce {
    private static final Queue<Integer> OUTPUT = new ConcurrentLinkedQueue<>();
    private static StreamExecutionEnvironment env;

    @BeforeAll
    static void buildIt() {
      env = getExecutionEnvironment();
      Counting.ones(env).keyBy(one -> 0).reduce(Integer::sum).map(sum -> OUTPUT.add(sum));
    }

    @PipelineTest
    void sound() throws Exception {
      env.execute();
      assertThat(OUTPUT).contains(TOTAL);
    }
  }

  @Test
  void aClusterOfTheClassesOwnIsLeftToItsPlainTests() throws Exception {
    LaunchedClass launched = LaunchedClass.of(Mixed.class);

    launched.one("faulty").error(RECOVERY);
    launched.one("plain").passed();
  }

  @ExtendWith(MiniClusterExtension.class)
  static class Mixed {
    @PipelineTest
    void faulty() throws Exception {
      assertThat(Counting.faulty()).contains(TOTAL);
    }

    @Test
    void plain() {
      assertThat(getExecutionEnvironment()).isInstanceOf(TestStreamEnvironment.class);
    }
  }
}
