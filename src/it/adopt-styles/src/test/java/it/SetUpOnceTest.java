package it;

import static org.junit.Assert.assertEquals;

import java.io.File;
import java.nio.file.Files;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.util.AbstractTestBaseJUnit4;
import org.junit.AfterClass;
import org.junit.Assume;
import org.junit.BeforeClass;
import org.junit.Ignore;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.ErrorCollector;
import org.junit.rules.TemporaryFolder;

/** Its base class lists the cluster's jobs after each test, which must not count as the test's. */
public class SetUpOnceTest extends AbstractTestBaseJUnit4 {
  private static final StringBuffer SET_UPS = new StringBuffer();

  @Rule public final ErrorCollector errors = new ErrorCollector();
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private final StreamExecutionEnvironment env =
      StreamExecutionEnvironment.getExecutionEnvironment();

  @BeforeClass
  public static void setUp() {
    SET_UPS.append("once");
  }

  @AfterClass
  public static void tearDown() {
    assertEquals("once", SET_UPS.toString());
  }

  @Test
  public void faulty() {
    errors.checkSucceeds(() -> {
      Jobs.assertNumbering(env);
      return null;
    });
  }

  @Test
  public void sound() throws Exception {
    assertEquals("once", SET_UPS.toString());
    Files.createFile(new File(folder.getRoot(), "out").toPath());
    Jobs.assertSums(env, Jobs.AMPLE);
  }

  @Test
  public void aborted() {
    Assume.assumeTrue(false);
  }

  @Test
  @Ignore
  public void ignored() {}
}
