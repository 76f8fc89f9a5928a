package io.github.flinkverify.recording;

import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types that one piece of text can become, read alike from both formats. */
final class TextValues {

  private final Map<Class<?>, Function<String, ?>> readers = new HashMap<>();

  // java.util.Date is here because users' event types hold it.
  @SuppressWarnings("JavaUtilDate")
  TextValues(Numbers numbers, DateTimeParser times) {
    readers.put(Boolean.class, TextValues::truth);
    readers.put(Byte.class, text -> (byte) numbers.whole(text, Byte.MIN_VALUE, Byte.MAX_VALUE));
    readers.put(Short.class, text -> (short) numbers.whole(text, Short.MIN_VALUE, Short.MAX_VALUE));
    readers.put(
        Integer.class, text -> (int) numbers.whole(text, Integer.MIN_VALUE, Integer.MAX_VALUE));
    readers.put(Long.class, text -> numbers.whole(text, Long.MIN_VALUE, Long.MAX_VALUE));
    readers.put(BigInteger.class, numbers::whole);
    readers.put(Float.class, text -> (float) numbers.real(text, Math.nextUp(3.4028235E38)));
    readers.put(Double.class, text -> numbers.real(text, Double.MAX_VALUE));
    readers.put(BigDecimal.class, numbers::decimal);
    String moment = "2026-03-01T10:15:30Z";
    time(Instant.class, moment, times::instant);
    time(Date.class, moment, text -> Date.from(times.instant(text)));
    time(ZonedDateTime.class, moment, times::zoned);
    time(OffsetDateTime.class, moment, text -> times.zoned(text).toOffsetDateTime());
    time(LocalDateTime.class, "2026-03-01T10:15:30", times::local);
    time(Timestamp.class, "2026-03-01T10:15:30", text -> Timestamp.valueOf(times.local(text)));
    time(LocalDate.class, "2026-03-01", LocalDate::parse);
    time(java.sql.Date.class, "2026-03-01", text -> java.sql.Date.valueOf(LocalDate.parse(text)));
    time(LocalTime.class, "10:15:30", LocalTime::parse);
    time(OffsetTime.class, "10:15:30Z", OffsetTime::parse);
    time(Duration.class, "PT1M30S", Duration::parse);
    time(Period.class, "P1M", Period::parse);
    time(Year.class, "2026", Year::parse);
    time(YearMonth.class, "2026-03", YearMonth::parse);
    time(MonthDay.class, "--03-01", MonthDay::parse);
    time(ZoneId.class, "Europe/Paris", ZoneId::of);
    time(ZoneOffset.class, "+01:00", ZoneOffset::of);
  }

  /** What reads text, stripped and not empty, as the type; or null if it is not such a type. */
  @Nullable Function<String, ?> reader(Class<?> type) {
    if (type.isEnum()) {
      Enum<?>[] constants = (Enum<?>[]) type.getEnumConstants();
      return text -> constant(constants, text);
    }
    return readers.get(MethodType.methodType(type).wrap().returnType());
  }

  /** Removes padding, which from a spreadsheet can be a no-break space. */
  static String strip(String text) {
    return text.replace('\u00A0', ' ').strip();
  }

  private <V> void time(Class<V> type, String example, Function<String, V> reader) {
    readers.put(
        type,
        text -> {
          try {
            return reader.apply(text);
          } catch (DateTimeException e) {
            throw new Refusal(
                "is not a valid %s in ISO 8601, such as %s."
                    .formatted(type.getSimpleName(), example));
          }
        });
  }

  private static Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw new Refusal("is neither true nor false.");
    };
  }

  private static Enum<?> constant(Enum<?>[] constants, String text) {
    for (Enum<?> constant : constants) {
      if (constant.name().equals(text)) {
        return constant;
      }
    }
    List<Enum<?>> alike =
        Stream.of(constants).filter(each -> each.name().equalsIgnoreCase(text)).toList();
    if (alike.size() != 1) {
      throw new Refusal("is not one of " + Stream.of(constants).map(Enum::name).toList() + ".");
    }
    return alike.get(0);
  }
}
