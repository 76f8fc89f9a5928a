package io.github.flinkverify.recording;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** JSON objects, one after another or in an array. */
final class JsonRows implements Rows {

  private static final ObjectReader JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
          .build()
          .readerFor(ObjectNode.class);

  private static final String ONLY_OBJECTS =
      "Each line must hold one object and nothing else: no title, and from Kafka's console no key, timestamp or header (print.key=false).";

  private final RowText text;
  private final JsonParser parser;
  private long line = 1;
  private boolean peeked;
  private @Nullable JsonParseException failure;

  JsonRows(RowText text) throws IOException {
    this.text = text;
    parser = JSON.createParser(text);
  }

  @Override
  public @Nullable ObjectNode next() throws IOException {
    JsonToken token;
    do {
      text.startRow();
      try {
        token = advance();
      } catch (JsonParseException e) {
        throw new Refusal(
            e.getOriginalMessage()
                + (parser.getParsingContext().inRoot() ? ". " + ONLY_OBJECTS : ""));
      } finally {
        line = parser.currentLocation().getLineNr();
      }
    } while (token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && parser.getParsingContext().getNestingDepth() == 1));
    if (token == null) {
      if (parser.getParsingContext().getEntryCount() == 0) {
        throw new Refusal("the file is empty.");
      }
      return null;
    }
    if (token != JsonToken.START_OBJECT) {
      line = parser.currentTokenLocation().getLineNr();
      throw new Refusal(
          "a row must be a JSON object, not "
              + Refusal.shown(parser.getText())
              + ". "
              + ONLY_OBJECTS);
    }
    long start = parser.currentLocation().getCharOffset() - 1;
    ObjectNode row = JSON.readValue(parser);
    RowText.requireWithinLimit(parser.currentLocation().getCharOffset() - start);
    if (parser.getParsingContext().inRoot() && parser.currentLocation().getLineNr() == line) {
      requireAloneOnItsLine();
    }
    return row;
  }

  // It may be a message's key, which must not be given out as an event. What is wrong on a later
  // line waits its turn.
  private void requireAloneOnItsLine() throws IOException {
    text.startRow();
    boolean shared;
    try {
      peeked = true;
      shared = parser.nextToken() != null && parser.currentTokenLocation().getLineNr() == line;
    } catch (JsonParseException e) {
      failure = e;
      shared = parser.currentLocation().getLineNr() == line;
    }
    if (shared) {
      throw new Refusal("the line goes on after its JSON object. " + ONLY_OBJECTS);
    }
  }

  private @Nullable JsonToken advance() throws IOException {
    if (failure != null) {
      throw failure;
    }
    JsonToken token = peeked ? parser.currentToken() : parser.nextToken();
    peeked = false;
    return token;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public boolean isTable() {
    return false;
  }
}
