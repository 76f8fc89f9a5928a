package io.github.flinkverify.recording;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts one of {@link TextValues}' readers in the place of Jackson's, which round and default. */
final class ValueDeserializer extends JsonDeserializer<Object> {

  private final Class<?> type;
  private final Function<String, ?> reader;

  ValueDeserializer(Class<?> type, Function<String, ?> reader) {
    this.type = type;
    this.reader = reader;
  }

  @Override
  public @Nullable Object deserialize(JsonParser parser, DeserializationContext context)
      throws IOException {
    if (!parser.currentToken().isScalarValue()) {
      throw new Refusal("an object or array cannot be read as " + type.getSimpleName() + ".");
    }
    String text = TextValues.strip(parser.getText());
    if (text.isEmpty()) {
      return getNullValue(context);
    }
    try {
      return reader.apply(text);
    } catch (Refusal e) {
      throw new Refusal("\"" + Refusal.shown(text) + "\" " + e.getMessage());
    }
  }

  @Override
  public @Nullable Object getNullValue(DeserializationContext context) {
    if (type.isPrimitive()) {
      throw new Refusal("the value is empty, which the type " + type + " cannot hold.");
    }
    return null;
  }
}
