package io.github.flinkverify.datastream.internal.replay.input;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.RecordParts;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ways in which a message of text or bytes gets damaged. */
public enum Damage {
  GARBLED_END,
  GARBLED_MIDDLE,
  GARBLED_START,
  HALVED,
  CUT_SHORT;

  /**
   * Whether what is left may be a good start of a message, which a job can rightly wait to see go
   * on.
   */
  public boolean truncates() {
    return this == HALVED || this == CUT_SHORT;
  }

  /**
   * A record whose message is damaged: the record itself or its longest part. It is null if there
   * is no message.
   */
  public @Nullable Object to(@Nullable Object record) throws ReflectiveOperationException {
    if (length(record) > 0) {
      return ofMessage(requireNonNull(record));
    }
    RecordParts parts = record == null ? null : RecordParts.of(record);
    Object longest =
        parts == null
            ? null
            : parts.values().stream()
                .filter(it -> length(it) > 0)
                .max(comparingInt(Damage::length))
                .orElse(null);
    if (parts == null || longest == null) {
      return null;
    }
    @Nullable Object[] changed = parts.values().toArray();
    changed[parts.values().indexOf(longest)] = ofMessage(longest);
    try {
      return parts.assembler().assemble(changed);
    } catch (InvocationTargetException e) {
      // Its constructor lets no such record exist.
      return null;
    }
  }

  private static int length(@Nullable Object value) {
    return value instanceof String text
        ? text.length()
        : value instanceof byte[] bytes ? bytes.length : 0;
  }

  private Object ofMessage(Object message) {
    return message instanceof byte[] bytes
        ? ofText(new String(bytes, StandardCharsets.ISO_8859_1))
            .getBytes(StandardCharsets.ISO_8859_1)
        : ofText((String) message);
  }

  private String ofText(String text) {
    int[] digits =
        IntStream.range(0, text.length()).filter(i -> Character.isDigit(text.charAt(i))).toArray();
    int[] places = digits.length > 0 ? digits : IntStream.range(0, text.length()).toArray();
    return switch (this) {
      case GARBLED_END -> garbled(text, places[places.length - 1]);
      case GARBLED_MIDDLE -> garbled(text, places[places.length / 2]);
      case GARBLED_START -> garbled(text, places[0]);
      case HALVED -> text.substring(0, (text.length() + 1) / 2);
      case CUT_SHORT -> text.substring(0, text.length() - 1);
    };
  }

  private static String garbled(String text, int place) {
    return text.substring(0, place) + "~" + text.substring(place + 1);
  }
}
