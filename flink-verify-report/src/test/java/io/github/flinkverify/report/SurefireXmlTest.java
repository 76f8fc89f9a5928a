package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

class SurefireXmlTest {

  @TempDir Path folder;

  @Test
  void countsFailuresErrorsAndSkipsAsSurefireDoes() throws Exception {
    Runs.reports(Runs.mixed()).writeTo(folder);

    Document cart = valid("TEST-shop.CartIT.xml");
    assertThat(at(cart, "concat(/*/@tests, /*/@failures, /*/@errors, /*/@skipped)"))
        .isEqualTo("5111");
    assertThat(at(cart, "/*/@time")).isEqualTo("2.536");
    assertThat(at(cart, "//*[@name='compares']/failure/@message"))
        .isEqualTo("expected: 3 but was: 4");
    assertThat(at(cart, "//*[@name='connects']/error")).contains("at shop.Cart.add");
    assertThat(at(cart, "//*[@name='waits']/skipped/@message")).isEqualTo("not yet");
    assertThat(at(cart, "//*[@name='keepsItems']/system-out")).startsWith("upgrade");
  }

  @Test
  void aFindingIsTheTestsFailure() throws Exception {
    Runs.reports(Runs.mixed()).writeTo(folder);

    assertThat(at(valid("TEST-shop.RevenueIT.xml"), "//failure"))
        .isEqualTo(
            """
            late-events  RevenueIT.sumsPerRegion  operator "revenue"
              21 went wrong.
              Fix: mend it.\
            """);
  }

  @Test
  void aRunThatFailedOutsideItsTestsDoesNotLookGreen() throws Exception {
    Runs.reports(List.of(Runs.passed("shop.CartIT", "addsUp")), "The fork died.").writeTo(folder);

    assertThat(at(valid("TEST-flink-verify.xml"), "//error/@message")).isEqualTo("The fork died.");
  }

  @Test
  void markupAndControlCharactersStayText() throws Exception {
    Runs.reports(List.of(Runs.hostile())).writeTo(folder);

    Document odd = valid("TEST-shop.OddIT.xml");
    assertThat(at(odd, "//failure")).contains(Runs.MARKUP, "\\u001b[31m\\u0000", "Zoë 🚀");
    assertThat(at(odd, "//testcase/@name")).contains(Runs.MARKUP);
  }

  private Document valid(String name) throws Exception {
    URL schema = getClass().getResource("/resources/xsd/surefire-test-report.xsd");
    assertThat(schema).as("Surefire's schema, which the pom puts on the classpath").isNotNull();
    Path file = folder.resolve(name);
    SchemaFactory.newDefaultInstance()
        .newSchema(schema)
        .newValidator()
        .validate(new StreamSource(file.toFile()));
    return DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().parse(file.toFile());
  }

  private static String at(Document document, String path) throws Exception {
    return XPathFactory.newDefaultInstance().newXPath().evaluate(path, document);
  }
}
