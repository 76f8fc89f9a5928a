package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;

class ValueIT {
  /** JUnit would remember this type, and with it every class of the run. */
  @Retention(RetentionPolicy.RUNTIME)
  @PipelineTest
  @interface JobTest {}

  /** The heap has one for each run whose classes are still loaded. */
  record Loaded() {}

  static final Loaded LOADED = new Loaded();

  @JobTest
  void addsOne() throws Exception {
    assertEquals(
        List.of(2, 2, 2),
        getExecutionEnvironment().fromData(1, 1, 1).map(Value::next).executeAndCollect(3));
  }
}
