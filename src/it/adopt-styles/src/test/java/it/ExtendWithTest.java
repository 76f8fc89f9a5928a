package it;

import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(MiniClusterExtension.class)
class ExtendWithTest {

  @Test
  void faulty() throws Exception {
    Jobs.assertSums(StreamExecutionEnvironment.getExecutionEnvironment(), Jobs.TIGHT);
  }

  @Nested
  class Inner {
    @Test
    void sound() throws Exception {
      Jobs.assertSums(StreamExecutionEnvironment.getExecutionEnvironment(), Jobs.AMPLE);
    }
  }
}
