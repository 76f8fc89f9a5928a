package it;

import io.github.flinkverify.PipelineTest;
import java.util.ArrayList;
import java.util.List;

class GreedyIT {
  @PipelineTest
  void hoards() {
    List<byte[]> hoard = new ArrayList<>();
    while (hoard.size() < Integer.MAX_VALUE) {
      hoard.add(new byte[1 << 20]);
    }
  }
}
