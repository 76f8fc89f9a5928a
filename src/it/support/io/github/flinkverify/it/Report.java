package io.github.flinkverify.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A report.json. Tests are named like {@code RevenueIT#sums}, and Groovy can walk the maps. */
public final class Report {

  private final Map<String, Object> json;

  @SuppressWarnings("unchecked")
  Report(Path file) throws IOException {
    json = new Gson().fromJson(Files.readString(file), Map.class);
  }

  public Map<String, Object> json() {
    return json;
  }

  /** Every test's name, once for each of its invocations. */
  public List<String> names() {
    return list(json, "tests").stream().map(Report::name).sorted().toList();
  }

  public Map<String, Object> test(String name) {
    List<Map<String, Object>> found =
        list(json, "tests").stream().filter(test -> name(test).equals(name)).toList();
    assertThat(found).as("%s among %s", name, names()).hasSize(1);
    return found.get(0);
  }

  /** Asserts that each test passed. */
  public Report passed(String... names) {
    for (String name : names) {
      assertThat(test(name).get("status")).as(() -> outline(name)).isEqualTo("passed");
    }
    return this;
  }

  /** Asserts that a test failed with errors of this check and no other, and gives the first. */
  public Map<String, Object> failed(String name, String check) {
    List<Map<String, Object>> errors =
        list(test(name), "findings").stream()
            .filter(finding -> finding.get("severity").equals("error"))
            .toList();
    assertThat(test(name).get("status")).as(() -> outline(name)).isEqualTo("failed");
    assertThat(errors.stream().map(error -> error.get("check")))
        .as(() -> outline(name))
        .containsOnly(check);
    return errors.get(0);
  }

  /** Asserts that a test failed with an exception whose text has each of these parts. */
  public Report threw(String name, String... texts) {
    assertThat(test(name).get("status")).as(() -> outline(name)).isEqualTo("failed");
    assertThat(String.valueOf(test(name).get("problem"))).contains(texts);
    return this;
  }

  private String outline(String name) {
    return name + " " + test(name).get("findings") + " " + test(name).get("problem");
  }

  private static String name(Map<String, Object> test) {
    String className = (String) test.get("className");
    return className.substring(className.lastIndexOf('.') + 1) + "#" + test.get("methodName");
  }

  @SuppressWarnings("unchecked")
  private static List<Map<String, Object>> list(Map<String, Object> parent, String name) {
    return (List<Map<String, Object>>) parent.get(name);
  }
}
