package io.github.flinkverify.datastream.internal.replay.input;

import static java.util.stream.Collectors.joining;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the times, numbers and words in text, such as a line of CSV, JSON or a log. */
final class Text {
  static final long DAY = 86_400_000;

  /** The stem of a time that has no time of day. */
  static final String DATE_ONLY = "date";

  /** The stem of a time that has no date. */
  static final String TIME_OF_DAY = "time";

  // A fraction of a second and a zone are not part of a match, and so stay as they are.
  private static final List<Notation> NOTATIONS =
      List.of(
          new Notation("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d", "uuuu-MM-dd'T'HH:mm:ss"),
          new Notation("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d", "uuuu-MM-dd HH:mm:ss"),
          new Notation("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d", "uuuu-MM-dd'T'HH:mm"),
          new Notation("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d", "uuuu-MM-dd HH:mm"),
          new Notation("\\d{4}/\\d\\d/\\d\\d \\d\\d:\\d\\d:\\d\\d", "uuuu/MM/dd HH:mm:ss"),
          new Notation("\\d\\d/[A-Z][a-z]{2}/\\d{4}:\\d\\d:\\d\\d:\\d\\d", "dd/MMM/uuuu:HH:mm:ss"),
          new Notation("\\d\\d\\.\\d\\d\\.\\d{4} \\d\\d:\\d\\d:\\d\\d", "dd.MM.uuuu HH:mm:ss"),
          new Notation("\\d\\d\\.\\d\\d\\.\\d{4} \\d\\d:\\d\\d", "dd.MM.uuuu HH:mm"),
          new Notation(
              "\\d\\d/\\d\\d/\\d{4} \\d\\d:\\d\\d:\\d\\d",
              "dd/MM/uuuu HH:mm:ss", "MM/dd/uuuu HH:mm:ss"),
          new Notation(
              "\\d\\d/\\d\\d/\\d{4} \\d\\d:\\d\\d", "dd/MM/uuuu HH:mm", "MM/dd/uuuu HH:mm"),
          new Notation("\\d\\d-\\d\\d-\\d{4} \\d\\d:\\d\\d:\\d\\d", "dd-MM-uuuu HH:mm:ss"),
          new Notation("\\d{4}/\\d\\d/\\d\\d \\d\\d:\\d\\d", "uuuu/MM/dd HH:mm"),
          new Notation("\\d\\d\\.\\d\\d\\.\\d{4}", "dd.MM.uuuu"),
          new Notation("20\\d{6}T\\d{6}", "uuuuMMdd'T'HHmmss"),
          new Notation("20\\d{12}", "uuuuMMddHHmmss"),
          new Notation("\\d{4}-\\d\\d-\\d\\d", "uuuu-MM-dd"),
          new Notation("\\d{4}/\\d\\d/\\d\\d", "uuuu/MM/dd"),
          new Notation("\\d\\d:\\d\\d:\\d\\d", "HH:mm:ss"),
          new Notation("\\d\\d:\\d\\d", "HH:mm"));
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<key>\"[\\w .$@-]+\"\\s*:|[A-Za-z_][\\w.]*=)"
              + "|(?<time>"
              + NOTATIONS.stream().map(it -> it.shape.pattern()).collect(joining("|"))
              + ")(?!\\d)(?:\\.\\d+)?(?:Z|[+-]\\d\\d:?\\d\\d| [+-]\\d{4})?"
              + "|(?<uuid>\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})"
              + "|(?<epoch>\\d{10})\\.\\d+"
              + "|(?<word>[\\p{L}\\d_]+(?:[-.][\\p{L}\\d_]+)*)");

  private static final Pattern WHOLE = Pattern.compile("\\d{1,18}");
  private static final Pattern DECIMAL = Pattern.compile("\\d+\\.\\d+");
  private static final Pattern AROUND_A_NAME = Pattern.compile("[\":=\\s]");
  private static final Pattern LAST_DIGITS = Pattern.compile("(\\d{1,12})\\D*$");

  private Text() {}

  /** A leaf, and the characters that it stands for. */
  record Found(Leaf leaf, int start, int end) {}

  static List<Found> leaves(String text, Leaf.Place place) {
    List<Found> found = new ArrayList<>();
    Leaf.Place field = place;
    int position = 0;
    // The name of a line says nothing about each of its columns.
    boolean line = text.chars().anyMatch(c -> ",;|\t{".indexOf(c) >= 0);
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      if (token.group("key") != null) {
        boolean nested = text.substring(0, token.start()).stripTrailing().endsWith("{");
        String name = AROUND_A_NAME.matcher(token.group()).replaceAll("");
        field = new Leaf.Place(place.path() + "/" + name, name, nested ? field.name() : "");
        position = 0;
        line = false;
        continue;
      }
      Leaf.Place here =
          new Leaf.Place(field.path() + "#" + position++, line ? "" : field.name(), field.owner());
      String group =
          Stream.of("time", "uuid", "epoch")
              .filter(it -> token.group(it) != null)
              .findFirst()
              .orElse("word");
      String value = token.group(group);
      Leaf leaf =
          switch (group) {
            case "time" -> time(value, here);
            case "uuid" ->
                uuid(
                    UUID.fromString(value),
                    value,
                    here,
                    next ->
                        value.equals(value.toLowerCase(Locale.ROOT))
                            ? next.toString()
                            : next.toString().toUpperCase(Locale.ROOT));
            default -> word(value, here);
          };
      if (leaf != null) {
        found.add(new Found(leaf, token.start(group), token.end(group)));
      }
    }
    return found;
  }

  /** A UUID, whose fresh values keep its version and variant. */
  static Leaf uuid(UUID id, Object original, Leaf.Place place, Function<UUID, Object> write) {
    return new Leaf(
        place,
        Leaf.Form.WORD,
        original,
        0,
        id.toString(),
        next ->
            write.apply(
                new UUID(
                    id.getMostSignificantBits() ^ (next * 0x9E3779B1L) << 32,
                    id.getLeastSignificantBits())));
  }

  /**
   * A time as epoch milliseconds, read as UTC if it has no zone and as the first day if it has no
   * date.
   */
  static long millis(TemporalAccessor time) {
    long milli =
        time.isSupported(ChronoField.MILLI_OF_SECOND)
            ? time.getLong(ChronoField.MILLI_OF_SECOND)
            : 0;
    if (time.isSupported(ChronoField.INSTANT_SECONDS)) {
      return time.getLong(ChronoField.INSTANT_SECONDS) * 1_000 + milli;
    }
    return (time.isSupported(ChronoField.EPOCH_DAY) ? time.getLong(ChronoField.EPOCH_DAY) * DAY : 0)
        + (time.isSupported(ChronoField.MILLI_OF_DAY) ? time.getLong(ChronoField.MILLI_OF_DAY) : 0);
  }

  static String stem(TemporalAccessor time) {
    return time.isSupported(ChronoField.INSTANT_SECONDS)
        ? ""
        : !time.isSupported(ChronoField.EPOCH_DAY)
            ? TIME_OF_DAY
            : time.isSupported(ChronoField.HOUR_OF_DAY) ? "" : DATE_ONLY;
  }

  private static @Nullable Leaf time(String text, Leaf.Place place) {
    for (Notation notation : NOTATIONS) {
      for (DateTimeFormatter format :
          notation.shape.matcher(text).matches()
              ? notation.formats
              : List.<DateTimeFormatter>of()) {
        try {
          TemporalAccessor time = format.parse(text);
          return new Leaf(
              place,
              Leaf.Form.TIME,
              text,
              millis(time),
              stem(time),
              next ->
                  format.format(
                      LocalDateTime.ofEpochSecond(Math.floorDiv(next, 1_000), 0, ZoneOffset.UTC)));
        } catch (DateTimeParseException e) {
          // It only has the shape of one.
        }
      }
    }
    return null;
  }

  private static @Nullable Leaf word(String text, Leaf.Place place) {
    if (WHOLE.matcher(text).matches()) {
      return new Leaf(
          place,
          Leaf.Form.NUMBER,
          text,
          Long.parseLong(text),
          "",
          next -> padded(next, text.startsWith("0") ? text.length() : 0));
    }
    if (DECIMAL.matcher(text).matches()) {
      return null;
    }
    Matcher digits = LAST_DIGITS.matcher(text);
    if (!digits.find()) {
      return new Leaf(place, Leaf.Form.WORD, text, 0, text, next -> text + next);
    }
    String before = text.substring(0, digits.start(1));
    String after = text.substring(digits.end(1));
    int width = digits.group(1).length();
    return new Leaf(
        place,
        Leaf.Form.WORD,
        text,
        Long.parseLong(digits.group(1)),
        before + "#" + after,
        next -> before + padded(next, width) + after);
  }

  private static String padded(long number, int width) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  private static final class Notation {
    final Pattern shape;
    final List<DateTimeFormatter> formats;

    Notation(String shape, String... formats) {
      this.shape = Pattern.compile(shape);
      this.formats =
          Stream.of(formats).map(it -> DateTimeFormatter.ofPattern(it, Locale.ENGLISH)).toList();
    }
  }
}
