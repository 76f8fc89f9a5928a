package io.github.flinkverify.benchmark;

import java.util.List;
import java.util.Map;

/**
 * What a workload's project is made of.
 *
 * @param folder under {@code workloads}. A side also takes the subfolder named for its runner.
 * @param profiles the profiles of {@code workloads/pom.xml} that bring its dependencies, the engine
 *     first. A folder of the same name, if there is one, is added to the sources.
 * @param copies how many times each test class is repeated under another name
 * @param sizes what the tests get from {@code Sizes}
 */
record Sources(String folder, List<String> profiles, int copies, Map<String, Integer> sizes) {

  static Sources flink(String folder, int copies, Map<String, Integer> sizes) {
    return new Sources(folder, List.of("flink"), copies, sizes);
  }

  static Sources recorded(int events) {
    return new Sources("recorded", List.of("flink", "files"), 1, Map.of("events", events));
  }
}
