package it;

import static org.junit.Assert.assertFalse;

import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.util.MiniClusterWithClientResource;
import org.junit.ClassRule;
import org.junit.Test;

public class ClassRuleTest {

  @ClassRule
  public static final MiniClusterWithClientResource FLINK =
      new MiniClusterWithClientResource(Jobs.slots(2));

  private final StreamExecutionEnvironment env =
      StreamExecutionEnvironment.getExecutionEnvironment();

  @Test
  public void faulty() throws Exception {
    Jobs.assertNumbering(env);
  }

  /** With a timeout, JUnit 4 runs the method on another thread. */
  @Test(timeout = 600_000)
  public void sound() throws Exception {
    Jobs.assertSums(env, Jobs.AMPLE);
  }

  @Test
  public void findsItsJobOnItsCluster() throws Exception {
    Jobs.sums(env, Jobs.AMPLE);
    env.execute("mine");
    assertFalse(
        FLINK.getClusterClient().listJobs().get().stream()
            .noneMatch(job -> job.getJobName().equals("mine")));
  }
}
