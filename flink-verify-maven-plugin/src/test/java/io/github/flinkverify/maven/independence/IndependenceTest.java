package io.github.flinkverify.maven.independence;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IndependenceTest {
  private static final String IMPORTS =
      """
      package shop;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import org.junit.jupiter.api.*;
      import org.junit.jupiter.api.extension.*;
      import org.junit.jupiter.params.provider.*;
      """;
  private static final String BOTH_USE_THE_JOB =
      "class A { Object job = new Job(); } class B { Object job = new Job(); } ";

  @TempDir Path folder;

  @Test
  void classesWithStaticListsOfTheirOwnAreIndependent() throws IOException {
    String body =
        """
        {
          static final List<String> SEEN = new CopyOnWriteArrayList<>();
          record Order(String id, Instant placed) {}
          @BeforeEach void clear() { SEEN.clear(); }
          @Test void sums() {
            List.of(new Order("a", Instant.now())).forEach(order -> SEEN.add("id " + order));
            Assertions.assertEquals(1, SEEN.size());
          }
        }
        """;
    assertThat(obstacles("class A " + body + "class B " + body)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static final String NAME = \"a\".strip(); static final Duration BOUND = Duration.ZERO;",
        "List<String> batch = new ArrayList<>();",
        "enum Region { EU(1); final int rate; Region(int rate) { this.rate = rate; } }"
      })
  void constantsAndInstanceFieldsCanBeShared(String job) throws IOException {
    assertThat(obstacles(BOTH_USE_THE_JOB + "class Job { " + job + " }")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static int count;",
        "static final List<String> SEEN = new ArrayList<>();",
        "static final int[] COUNT = {0};",
        "static class Sink { static String last; }",
        "enum Tally { ONLY; int count; }"
      })
  void staticStateThatTwoClassesReachKeepsBothApart(String job) throws IOException {
    assertThat(obstacles(BOTH_USE_THE_JOB + "class Job { " + job + " }"))
        .containsOnlyKeys("shop.A", "shop.B")
        .allSatisfy((test, reason) -> assertThat(reason).contains("static fields of shop.Job"));
  }

  @Test
  void stateIsReachedThroughAParentAndThroughANameInText() throws IOException {
    assertThat(
            obstacles(
                """
                class Base { static int count; }
                class A extends Base {}
                class B { @MethodSource("shop.Base#cases") void each() {} }
                """))
        .containsOnlyKeys("shop.A", "shop.B");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          void f() throws Exception { Files.delete(Path.of("out")); }    | java.nio.file.Files
          void f() throws Exception { new java.io.PrintStream("out"); }  | PrintStream.<init>
          void f() throws Exception { new java.net.Socket(); }           | java.net.Socket
          void f() throws Exception { Thread.sleep(1); }                 | java.lang.Thread
          void f() throws Exception { TimeUnit.SECONDS.sleep(1); }       | TimeUnit.sleep
          void f() throws Exception { Class.forName("B"); }              | Class.forName
          Object f() { return List.of().parallelStream(); }              | List.parallelStream
          Object f() { return CompletableFuture.runAsync(() -> {}); }    | CompletableFuture
          void f() { System.setProperty("a", "b"); }                     | System.setProperty
          java.util.function.IntConsumer f() { return System::exit; }    | System.exit
          void f() { Locale.setDefault(Locale.ROOT); }                   | Locale.setDefault
          @Timeout(1) void f() {}                                        | Timeout
          @BeforeAll static void f() {}                                  | BeforeAll
          @RegisterExtension Object rule;                                | RegisterExtension
          """)
  void aClassThatMayReachBeyondItsTestsRunsAlone(String member, String named) throws IOException {
    Map<String, String> obstacles =
        obstacles("class A { Object job = new Job(); } class B {} class Job { " + member + " }");
    assertThat(obstacles).containsOnlyKeys("shop.A");
    assertThat(obstacles.get("shop.A")).startsWith("shop.Job uses").contains(named);
  }

  @Test
  void aClassThatCannotBeReadRunsAlone() throws IOException {
    obstacles("class A {} class B {}");
    Files.writeString(folder.resolve("shop/A.class"), "not a class");
    assertThat(Independence.obstacles(Set.of("shop.A", "shop.B"), List.of(folder)))
        .containsOnlyKeys("shop.A");
  }

  private Map<String, String> obstacles(String classes) throws IOException {
    Path source = Files.writeString(folder.resolve("Sources.java"), IMPORTS + classes);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), source.toString()))
        .isZero();
    return Independence.obstacles(Set.of("shop.A", "shop.B"), List.of(folder));
  }
}
