package it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.flinkverify.PipelineTest;
import java.util.ArrayList;
import java.util.List;

class SharedOneIT {
  static final List<Object> RUNNING = new ArrayList<>();

  @PipelineTest
  void hasTheListToItself() throws Exception {
    RUNNING.add(this);
    Jobs.run(this);
    assertEquals(List.of(this), RUNNING);
    RUNNING.clear();
  }
}
