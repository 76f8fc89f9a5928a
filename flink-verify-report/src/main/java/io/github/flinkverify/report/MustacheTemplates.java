package io.github.flinkverify.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.io.Writer;

/** This package's Mustache templates. Every value is escaped as HTML unless a template says not. */
final class MustacheTemplates {

  private MustacheTemplates() {}

  static Template compile(String name) {
    return Mustache.compiler()
        .zeroIsFalse(true)
        .withFormatter(value ->
            value instanceof Number number
                ? Words.number(number.longValue())
                : String.valueOf(value))
        // In the step summary, a blank line would end the HTML and let Markdown take over.
        .withEscaper(text -> Escapers.HTML.escape(text).replace("\n", "&#10;"))
        .withLoader(partial -> new StringReader(resource(partial + ".mustache")))
        .compile(resource(name + ".mustache"));
  }

  static void render(Template template, Object view, Writer out) throws IOException {
    try {
      template.execute(view, out);
    } catch (MustacheException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      throw e;
    }
  }

  static String resource(String name) {
    try (InputStream in = requireNonNull(MustacheTemplates.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
