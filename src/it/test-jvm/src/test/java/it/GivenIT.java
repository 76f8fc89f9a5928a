package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.github.flinkverify.PipelineTest;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

class GivenIT {
  @PipelineTest
  void hasItsSettings() throws Exception {
    assertTrue(System.getProperty("java.class.path").contains("flink-verify-table"));
    assertEquals("yes", System.getProperty("from.cli"));
    assertEquals("two words", System.getProperty("from.argLine"));
    assertEquals("pom-s3cret", System.getProperty("db.password"));
    assertEquals("env-s3cret", System.getenv("SERVICE_TOKEN"));
    assertEquals(3, getExecutionEnvironment().getParallelism());
    assertEquals(7, getExecutionEnvironment().getBufferTimeout());
    assertTrue(ManagementFactory.getGarbageCollectorMXBeans().get(0).getName().startsWith("G1"));
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void runsOnTheToolchain() throws Exception {
    assertEquals(
        Path.of(Files.readString(Path.of("toolchain-home"))),
        Path.of(System.getProperty("java.home")));
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void hasNoSecretOnItsCommandLine() throws Exception {
    assertFalse(ProcessHandle.current().info().commandLine().orElseThrow().contains("s3cret"));
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void leaks() throws Exception {
    String all =
        String.join(
            " ",
            System.getProperty("db.password"),
            System.getProperty("api.token"),
            System.getProperty("store.secret"),
            System.getenv("SERVICE_TOKEN"),
            Files.readString(Path.of("src/test/resources/junit-platform.properties")),
            System.getProperty("flink-verify.flink.s3.secret-key"));
    System.out.println("printed " + all);
    fail("leaked " + all + "\n::error::forged");
  }
}
