package io.github.flinkverify.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportedFilesTest {
  @TempDir Path folder;

  record Order(String region, int unitPrice) {}

  record Basket(List<Order> orderLines) {}

  @Test
  void aPackedFileIsReadAndADamagedOneIsNamed() throws IOException {
    Path packed = folder.resolve("orders.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      out.write("\uFEFFregion,unit_price\nEU,3\n".getBytes(UTF_8));
    }
    assertThat(all(Recording.csv(packed, Order.class))).containsExactly(new Order("EU", 3));

    byte[] bytes = Files.readAllBytes(packed);
    Path misnamed = Files.write(folder.resolve("orders.csv"), bytes);
    assertThatThrownBy(() -> all(Recording.csv(misnamed)))
        .hasMessageContaining("end its name in .gz");
    Files.write(packed, Arrays.copyOf(bytes, bytes.length - 12));
    assertThatThrownBy(() -> all(Recording.csv(packed)))
        .hasMessageContaining("not a whole gzip file");
    Files.writeString(packed, "region\nEU\n");
    assertThatThrownBy(() -> all(Recording.csv(packed)))
        .hasMessageContaining("not a whole gzip file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Orders\nregion,price\nEU,3\n",
        "Orders\n\nExported today\nregion;price\nEU;3\n",
        "Orders,\nMarch,\n,\n\"region\",\"price\"\nEU,3\n",
        "Orders, March\nregion,price,time\nEU,3,4\n"
      })
  void aTitleIsNamed(String text) {
    assertThatThrownBy(() -> all(Recording.csv(file(text)))).hasMessageContaining("a title");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tags\na;b\nc\n",
        "sep=,\ntags\na;b\nc;d\n",
        ",tags\n0,a\n1,b\n",
        "tags\n\"a,b\"\n\"c,d\"\n"
      })
  void aSingleColumnIsNoTitle(String text) throws IOException {
    assertThat(all(Recording.csv(file(text)))).hasSize(2).allMatch(row -> row.has("tags"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "region,price\nEU,3\n",
        "\"region\";\"price\"\r\nEU;3\r\n",
        "region\nEU\n",
        "sep=;\nregion;price\nEU;3\n",
        "\nregion,price\nEU,3\n"
      })
  void filesJoinedWithTheirMarksGiveOnlyTheirRows(String part) throws IOException {
    assertThat(all(Recording.csv(file(("\uFEFF" + part).repeat(3)))))
        .map(row -> row.text("region"))
        .containsExactly("EU", "EU", "EU");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\uFEFFregion,cost", "price,region"})
  void aJoinedFileWithAnotherHeaderIsRefused(String header) {
    assertThatThrownBy(() -> all(Recording.csv(file("region,price\nEU,3\n" + header + "\n4,US\n"))))
        .hasMessageContaining("line 3: another file starts here");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\":1}\t{\"id\":2}",
        "{\"id\":1}\tnull",
        "{\"id\":1}:{\"id\":2}",
        "null\t{\"id\":2}",
        "EU\t{\"id\":2}",
        "CreateTime:17\t{\"id\":2}"
      })
  void aMessagesKeyIsNeverAnEvent(String line) throws IOException {
    List<String> read = new ArrayList<>();
    try (Stream<RecordedRow> rows =
        Recording.jsonLines(file("{\"id\":0}\n" + line + "\n")).read()) {
      assertThatThrownBy(() -> rows.forEach(row -> read.add(row.text("id"))))
          .hasMessageContainingAll("line 2", "print.key");
    }
    assertThat(read).containsExactly("0");
  }

  @Test
  void anErrorSpellsTheColumnAsTheFileDoes() throws IOException {
    Path table = file("Region,Unit Price\nEU,x\n");
    assertThatThrownBy(() -> all(Recording.csv(table, Order.class)))
        .hasMessageContaining("in \"Unit Price\"");
    assertThatThrownBy(() -> all(Recording.csv(table).map(row -> row.get("unitPrice", int.class))))
        .hasMessageContaining("in \"Unit Price\"");

    Path nested = file("{\"order_lines\":[{\"unit-price\":\"x\"}]}");
    assertThatThrownBy(() -> all(Recording.jsonLines(nested, Basket.class)))
        .hasMessageContaining("in \"order_lines.0.unit-price\"");
  }

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("export"), text);
  }

  private static <T> List<T> all(Recording<T> recording) {
    try (Stream<T> events = recording.read()) {
      return events.toList();
    }
  }
}
