package io.github.flinkverify.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest {

  record Order(String region, int amount, Instant placedAt) {}

  record Price(double price) {}

  record Item(String sku, int count) {}

  record Basket(@JsonProperty("who") String customer, List<Item> items, Map<String, Long> tags) {}

  enum Status {
    OPEN,
    PAID
  }

  static class Invoice {
    private Status status;
    private BigDecimal total;
    public LocalDate due;
    public Integer reminders;
    boolean disputed;
    @JsonIgnore long cached;
  }

  private static final String HEADER = "region,amount,placedAt\n";
  private static final String AT_1 = "2026-03-01T10:01:00Z";
  private static final String AT_2 = "2026-03-01T10:02:00Z";
  private static final String US =
      "{\"region\":\"US\",\"amount\":100,\"placedAt\":\"" + AT_1 + "\"}";
  private static final String EU = "{\"region\":\"EU\",\"amount\":25,\"placed_at\":1772359320000}";
  private static final List<Order> ORDERS =
      List.of(new Order("US", 100, Instant.parse(AT_1)), new Order("EU", 25, Instant.parse(AT_2)));

  @TempDir Path folder;

  @Test
  void aResourceCanBeReadTwiceAndIsNamedForItsFile() {
    Recording<Order> orders = Recording.csvResource("/orders.csv", Order.class);

    assertThat(all(orders)).isEqualTo(ORDERS);
    assertThat(all(orders)).isEqualTo(ORDERS);
    assertThat(orders).hasToString("orders.csv");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "region;amount;placedAt\nUS;100;@1\nEU;25,0;@2",
        "region\tnote\tamount\tplacedAt\nUS\t\t100\t@1\nEU\ta, b\t25\t@2\n",
        "\uFEFF\"region\",amount,placedAt\r\nUS,100,@1\r\nEU,25,@2\r\n",
        "region,amount,placedAt\rUS,100,@1\rEU,25,@2\r",
        "\n \nregion,amount,placedAt\n\nUS,100,@1\n,,\n   \nEU,25,@2\n\n",
        " Region , AMOUNT , Placed At \nUS , 100 , @1\n \"EU\", 25, @2\n",
        "sep=;\nplaced_at;amount;region;\n@1;100;US;\n@2;25;EU;\n",
        ",region,amount,placedAt\n0,US,100,@1\n,region,amount,placedAt\n1,EU,25,@2\n",
        "region|amount|placedAt\nUS|100|2026-03-01 11:01:00+01\nEU|25|2026-03-01 10:02:00 UTC\n"
      })
  void aCsvFileAsPeopleSaveItReadsLikeACleanOne(String text) throws IOException {
    Path file = file(text.replace("@1", AT_1).replace("@2", AT_2));

    assertThat(all(Recording.csv(file, Order.class))).isEqualTo(ORDERS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"@1\n@2", "\uFEFF@1\r\n\r\n@2\r\n", "@1\r@2\r", "[\n  @1,\n  @2\n]\n"})
  void aJsonFileAsPeopleSaveItReadsLikeACleanOne(String text) throws IOException {
    Path file = file(text.replace("@1", US).replace("@2", EU));

    assertThat(all(Recording.jsonLines(file, Order.class))).isEqualTo(ORDERS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          US,,@                        | in "amount", the value is empty
          US,12.5,@                    | "12.5" is not a whole number
          US,1.000,@                   | could be thousands or a fraction
          US,"1,000",@                 | could be thousands or a fraction
          US,1.2E+3,@                  | may have lost digits
          US,3000000000,@              | outside its type's range
          US,$5,@                      | is not a plain number
          US,5                         | has 2 cells, but the header
          US,5,5,@                     | has 4 cells, but the header
          US,5,01/02/2026              | is not a valid Instant
          US,5,2026-02-30T10:00:00Z    | is not a valid Instant
          US,5,2026-03-01 10:00        | has no time zone
          US,5,1772359320              | could count seconds
          "US,5,@                      | Missing closing quote
          """)
  void aBadCsvRowGivesItsFileLineAndCause(String row, String cause) throws IOException {
    String text = HEADER + "\"two\nlines\",1,@\n\n" + row + "\nEU,25,@\n";
    Path file = file(text.replace("@", AT_1).replace("\n", "\r\n"));

    assertRefused(Recording.csv(file, Order.class), file + ", line 5: ", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"region":"US"}                | there is no column "amount"
          {"amount":null}                | in "amount", the value is empty
          {"amount":1.5}                 | "1.5" is not a whole number
          {"amount":[1]}                 | an object or array cannot be read as int
          {"amount":1,"amount":2}        | Duplicate field
          {"Amount":1,"AMOUNT":2}        | both "Amount" and "AMOUNT" could be "amount"
          {"amount":1,"region":"U        | Illegal unquoted character
          {"amount":1                    | Unexpected character
          oops                           | Unrecognized token
          42                             | must be a JSON object
          """)
  void aBadJsonRowGivesItsFileLineAndCause(String row, String cause) throws IOException {
    Path file = file(US + "\n\n" + row + "\n" + EU);

    assertRefused(Recording.jsonLines(file, Order.class), file + ", line 3: ", cause);
  }

  @Test
  void aMissingColumnIsNeverNull() throws IOException {
    assertRefused(
        Recording.csv(file("area,amount,placedAt\nUS,1," + AT_1), Order.class),
        "there is no column \"region\". The columns are [area, amount, placedAt]");
  }

  @Test
  void aJsonFieldMayBeLeftOutOfSomeRowsButNotOfAll() throws IOException {
    String bare = "{\"amount\":1,\"region\":\"US\"}\n";

    assertThat(all(Recording.jsonLines(file(bare + US), Order.class)))
        .startsWith(new Order("US", 1, null));
    assertRefused(Recording.jsonLines(file(bare + bare), Order.class), "no row has \"placedAt\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-03-01T10:01:02.034Z", "2026-03-01T10:01:02.000034Z"})
  void anInstantKeepsItsFraction(String text) throws IOException {
    assertThat(all(Recording.csv(file(HEADER + "US,1," + text), Order.class)))
        .containsExactly(new Order("US", 1, Instant.parse(text)));
  }

  @Test
  void notANumberIsReadAsPythonWritesIt() throws IOException {
    assertThat(all(Recording.jsonLines(file("{\"price\": NaN}"), Price.class)))
        .containsExactly(new Price(Double.NaN));
  }

  @Test
  void aPojoIsFilledByField() throws IOException {
    Path file = file("status;total;due;reminders;disputed\npaid;12,50;2026-03-01;;TRUE\n");

    Invoice invoice = all(Recording.csv(file, Invoice.class)).get(0);

    assertThat(invoice)
        .extracting("status", "total", "due", "reminders", "disputed")
        .containsExactly(
            Status.PAID, new BigDecimal("12.50"), LocalDate.of(2026, 3, 1), null, true);
  }

  @Test
  void nestedJsonIsBoundAndCheckedAtEveryDepth() throws IOException {
    String row = "{\"items\":[{\"SKU\":\"a\",\"count\":2}],\"tags\":{\"A_b\":1},\"who\":\"c\"}";

    assertThat(all(Recording.jsonLines(file(row), Basket.class)))
        .containsExactly(new Basket("c", List.of(new Item("a", 2)), Map.of("A_b", 1L)));
    assertRefused(
        Recording.jsonLines(file(row.replace("2", "2.5")), Basket.class), "in \"items.0.count\"");
  }

  @Test
  void anAmbiguousDecimalMarkIsRefusedUntilItIsDeclared() throws IOException {
    Recording<Price> prices = Recording.csv(file("id;price\na;1,234\n"), Price.class);

    assertRefused(prices, "withDecimalComma()");
    assertThat(all(prices.withDecimalComma())).containsExactly(new Price(1.234));
    assertRefused(
        Recording.csv(file("id;price\na;1.234\nb;2,5\n"), Price.class), "line 3", "decimal mark");
  }

  @Test
  void aDeclaredZonePlacesLocalTimesUnlessTheClocksChange() throws IOException {
    ZoneId paris = ZoneId.of("Europe/Paris");
    Recording<RecordedRow> rows = Recording.csv(file("a,b\n2026-03-01 11:01," + AT_1));

    assertThat(all(rows.inZone(paris).map(row -> row.get("a", Instant.class))))
        .containsExactly(Instant.parse(AT_1));
    assertThat(all(rows.map(row -> row.get("b", LocalDateTime.class)).inZone(paris)))
        .containsExactly(LocalDateTime.parse("2026-03-01T11:01"));
    assertRefused(rows.map(row -> row.get("b", LocalDateTime.class)), "would be lost");
    assertRefused(
        Recording.csv(file(HEADER + "US,1,2026-10-25 02:30"), Order.class).inZone(paris),
        "change of the clocks");
  }

  @Test
  void rowsGiveTextByNameAndAMappingsFailureGetsItsLine() throws IOException {
    Recording<RecordedRow> rows =
        Recording.jsonLines(file("\n{\"Order Id\":1.50,\"b\":null,\"c\":{\"d\":[1]}}"));

    RecordedRow row = all(rows).get(0);

    assertThat(row.asMap())
        .containsExactly(entry("Order Id", "1.50"), entry("b", null), entry("c", "{\"d\":[1]}"));
    assertThat(row.line()).isEqualTo(2);
    assertThatThrownBy(() -> all(rows.map(each -> Integer.parseInt(each.text("orderId")))))
        .hasMessageContaining("line 2")
        .hasCauseInstanceOf(NumberFormatException.class);
  }

  @Test
  void rowsBeforeABadOneAreStreamedWithoutReachingIt() throws IOException {
    Path file = file(HEADER + "US,100," + AT_1 + "\nbroken\n");

    try (Stream<Order> orders = Recording.csv(file, Order.class).read()) {
      assertThat(orders.iterator().next()).isEqualTo(ORDERS.get(0));
    }
  }

  @Test
  void aRowAtTheLimitIsReadAndALongerOneIsRefused() throws IOException {
    String longest = "x".repeat(Recording.MAX_ROW_LENGTH);

    assertThat(all(Recording.csv(file("a\n" + longest + "\n" + longest)))).hasSize(2);
    assertRefused(Recording.csv(file("a\n" + longest + "x")), "line 2", "limit of 1,000,000");
    assertRefused(Recording.csv(file("a\n\"" + longest + longest)), "line 2", "limit");
    assertRefused(Recording.csv(file(longest + longest)), "line 1", "limit");
    assertRefused(Recording.jsonLines(file("{\"a\":\"" + longest + "\"}")), "line 1", "limit");
    assertRefused(Recording.jsonLines(file("{\"a\":\"" + longest + longest)), "line 1", "limit");
  }

  @Test
  void aFileThatCannotBeARecordingSaysWhy() throws IOException {
    Path latin = Files.writeString(folder.resolve("latin.csv"), "a\nZürich\n", ISO_8859_1);

    assertRefused(Recording.csv(latin), "latin.csv is not UTF-8");
    assertRefused(Recording.csv(file("")), "the file is empty");
    assertRefused(Recording.jsonLines(file("\n")), "the file is empty");
    assertRefused(Recording.csv(file("a,a\n1,2")), "names \"a\" twice");
    assertRefused(Recording.csv(file("a,b;c\n1,2;3")), "two kinds of separator");
    assertThatThrownBy(() -> Recording.csv(folder.resolve("no.csv")))
        .hasMessageContaining("no.csv");
    assertThatThrownBy(() -> Recording.csvResource("no.csv")).hasMessageContaining("classpath");
  }

  private Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "events", ".txt"), text);
  }

  private static <T> List<T> all(Recording<T> recording) {
    try (Stream<T> events = recording.read()) {
      return events.toList();
    }
  }

  private static void assertRefused(Recording<?> recording, String... parts) {
    assertThatThrownBy(() -> all(recording))
        .isInstanceOf(RecordingException.class)
        .hasMessageContainingAll(parts);
  }
}
