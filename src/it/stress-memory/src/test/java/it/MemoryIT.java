package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import io.github.flinkverify.PipelineTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.MethodName.class)
class MemoryIT {
  private static final List<byte[]> HOARD = new ArrayList<>();

  @PipelineTest
  void first() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }

  @PipelineTest
  void second() throws Exception {
    getExecutionEnvironment()
        .fromSequence(1, 100_000)
        .map(n -> HOARD.add(new byte[1 << 20]))
        .setParallelism(1)
        .executeAndCollect(100_000);
  }

  @PipelineTest
  void third() throws Exception {
    getExecutionEnvironment().fromData(1, 2).executeAndCollect(2);
  }
}
