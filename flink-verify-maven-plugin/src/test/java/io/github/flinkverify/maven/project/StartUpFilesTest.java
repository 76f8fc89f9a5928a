package io.github.flinkverify.maven.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartUpFilesTest {
  @TempDir Path output;

  @Test
  void classesAndRecordingsAreNotReadAtTheStart() throws IOException {
    write("shop/Cart.class", "");
    write("orders.csv", "shop.Cart");
    write("fixtures/orders.xml", "");
    write("log4j2-test.properties", "logger.shop.name = shop");

    StartUpFiles found = StartUpFiles.in(List.of(output), "-Xmx1g");

    assertThat(found.files()).containsOnlyKeys("log4j2-test.properties");
    assertThat(found.namesOwnCode()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "META-INF/services/java.sql.Driver, shop.Cart, -Xmx1g",
    "logback.xml, <appender class='shop.Cart'/>, -Xmx1g",
    "log4j2.properties, packages = shop, -Xmx1g",
    "orders.csv, none, -Djava.util.logging.manager=shop.Cart"
  })
  void aFileOrAnOptionCanHaveTheProjectsCodeLoaded(String file, String text, String options)
      throws IOException {
    write("shop/Cart.class", "");
    write(file, text);

    assertThat(StartUpFiles.in(List.of(output), options).namesOwnCode()).isTrue();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(output.resolve(name).getParent());
    Files.writeString(output.resolve(name), text);
  }
}
