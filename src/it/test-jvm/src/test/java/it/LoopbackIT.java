package it;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.flinkverify.PipelineTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

class LoopbackIT {
  private static final String LISTENING = "0A";
  // 127.0.0.1, the same within IPv6, and ::1, as the kernel prints them.
  private static final Set<String> LOOPBACK =
      Set.of("0100007F", "0000000000000000FFFF00000100007F", "00000000000000000000000001000000");

  @PipelineTest
  void listensOnLoopbackOnly() throws Exception {
    getExecutionEnvironment()
        .fromData(1, 2)
        .rebalance()
        .map(n -> {
          checkPorts();
          return n;
        })
        .executeAndCollect(2);
  }

  private static void checkPorts() throws IOException {
    Set<String> own = new HashSet<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      descriptors.forEach(link -> own.add(target(link)));
    }
    int ports = 0;
    for (String table : List.of("tcp", "tcp6")) {
      Path file = Path.of("/proc/self/net", table);
      for (String row : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
        String[] columns = row.strip().split(" +");
        if (columns[3].equals(LISTENING) && own.contains("socket:[" + columns[9] + "]")) {
          ports++;
          assertTrue(LOOPBACK.contains(columns[1].split(":")[0]), row);
        }
      }
    }
    assertTrue(ports > 0, "The cluster's ports were not found, so none was checked.");
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException e) {
      return "closed meanwhile";
    }
  }
}
