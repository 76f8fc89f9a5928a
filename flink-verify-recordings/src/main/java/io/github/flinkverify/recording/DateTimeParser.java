package io.github.flinkverify.recording;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates with times, in ISO 8601 or as databases print them. */
record DateTimeParser(@Nullable ZoneId zone) {

  private static final int DATE_LENGTH = "2026-03-01".length();
  private static final int MILLIS_DIGITS = 13;
  // The commonest form skips the formatter, which would take most of a file's reading time.
  private static final Pattern PLAIN_UTC =
      Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)T(\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d{3}))?Z");
  private static final DateTimeFormatter EXPORTED =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .optionalStart()
          .appendPattern("[ ]")
          .parseLenient()
          .appendOffset("+HH", "Z")
          .parseStrict()
          .appendPattern("['['VV']']")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  Instant instant(String text) {
    Matcher utc = PLAIN_UTC.matcher(text);
    if (utc.matches()) {
      return instant(utc);
    }
    if (!Numbers.isDigits(text)) {
      return zoned(text).toInstant();
    }
    if (text.length() != MILLIS_DIGITS) {
      throw new Refusal(
          "could count seconds or another unit: only 13 digits are read as epoch milliseconds."
              + " Read it as a long, and convert it with map().");
    }
    return Instant.ofEpochMilli(Long.parseLong(text));
  }

  private static Instant instant(Matcher utc) {
    int[] parts = new int[7];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = utc.start(i + 1) < 0 ? 0 : Integer.parseInt(utc.group(i + 1));
    }
    return LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5])
        .toInstant(ZoneOffset.UTC)
        .plusMillis(parts[6]);
  }

  ZonedDateTime zoned(String text) {
    TemporalAccessor parsed = parse(text);
    if (parsed.query(TemporalQueries.zone()) != null) {
      return ZonedDateTime.from(parsed);
    }
    if (zone == null) {
      throw new Refusal("has no time zone. End it with Z or an offset, or call inZone().");
    }
    LocalDateTime local = LocalDateTime.from(parsed);
    if (zone.getRules().getValidOffsets(local).size() != 1) {
      throw new Refusal("falls in a change of the clocks in " + zone + ". Give it an offset.");
    }
    return local.atZone(zone);
  }

  LocalDateTime local(String text) {
    TemporalAccessor parsed = parse(text);
    if (parsed.query(TemporalQueries.zone()) == null) {
      return LocalDateTime.from(parsed);
    }
    if (zone == null) {
      throw new Refusal("has a time zone, which would be lost. Use an Instant, or call inZone().");
    }
    return ZonedDateTime.from(parsed).withZoneSameInstant(zone).toLocalDateTime();
  }

  private static TemporalAccessor parse(String text) {
    String iso =
        text.length() > DATE_LENGTH && text.charAt(DATE_LENGTH) == ' '
            ? text.substring(0, DATE_LENGTH) + 'T' + text.substring(DATE_LENGTH + 1)
            : text;
    return EXPORTED.parse(iso.endsWith(" UTC") ? iso.replace(" UTC", "Z") : iso);
  }
}
