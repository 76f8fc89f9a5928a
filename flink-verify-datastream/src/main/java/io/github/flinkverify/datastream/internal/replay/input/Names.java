package io.github.flinkverify.datastream.internal.replay.input;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What the name of a field, or the letters in a value, say about it. */
final class Names {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("(?<=[a-z])(?=[A-Z])|[^A-Za-z]+");

  private static final Set<String> FEW =
      words(
          """
          region country city zone area district site store shop branch warehouse depot outlet venue hall room floor building
          plant factory farm field device dev sensor machine meter gateway host server node cluster station gate door line lane
          vehicle truck bus car taxi van train tram bike ship lift elevator pump valve turbine boiler engine robot camera router
          switch cell tower terminal till desk bay dock platform probe thermostat freezer fridge tank charger printer scanner
          kind type category class status state level code currency symbol ticker instrument market product sku item model
          rule policy config tenant partition shard topic channel queue service app team department merchant vendor supplier
          provider source route page campaign language metric feature group airport airline carrier seat slot spot shelf table\
          """);
  private static final Set<String> PASSING =
      words(
          """
          event evt order ord request req transaction txn tx payment pay message msg session sess trip ride journey ticket tkt
          invoice inv delivery shipment parcel package tracking trace span correlation booking reservation claim loan posting
          transfer click impression job task run call visit cart basket checkout upload download alert incident trade bid auction
          quote receipt refund charge purchase sale match game batch notification attempt rental idempotency dedup nonce
          barcode serial voucher coupon fingerprint checksum post comment tweet review vote\
          """);
  private static final Set<String> LASTING =
      words(
          "user usr customer cust visitor viewer account acct acc client member player subscriber buyer guest patient cookie voter rider passenger reader listener");
  private static final Set<String> ID = words("id ids uuid guid ref reference token hash");
  private static final Set<String> NUMBERED = words("no nr num number key code");
  private static final Set<String> COUNTS =
      words("seq sequence seqno seqnum offset version revision rev serial lsn");
  private static final Set<String> INSTANTS = words("timestamp ts time millis at stamp");
  private static final Set<String> CALENDAR =
      words("t tick epoch when date second seconds sec minute hour day week ms start end");

  private Names() {}

  /**
   * The role that a value's name gives it, if any.
   *
   * @param variety how many different values its column has for each record
   */
  static Optional<Role> byName(Leaf leaf, double variety) {
    List<String> name = split(leaf.place.name());
    String last = last(name, 0);
    boolean word = leaf.form == Leaf.Form.WORD;
    if (!word && name.stream().anyMatch(COUNTS::contains)) {
      return Optional.of(Role.COUNTER);
    }
    if (ID.contains(last) && name.size() > 1) {
      return Optional.of(
          ofSubject(last(name, 1))
              .or(() -> byStem(leaf))
              .orElse(unknown(variety, Role.LASTING_ID)));
    }
    if (ID.contains(last)) {
      // A bare id that repeats is not the id of the record itself.
      return byStem(leaf)
          .or(() ->
              ofSubject(last(split(leaf.place.owner()), 0)).filter(role -> role != Role.PASSING_ID))
          .or(() -> Optional.of(unknown(variety, Role.PASSING_ID)));
    }
    if (NUMBERED.contains(last)) {
      return ofSubject(
          name.size() > 1
              ? last(name, 1)
              : last.matches("key|code") ? "" : last(split(leaf.place.owner()), 0));
    }
    return ofSubject(last)
        .filter(role ->
            role == Role.FIXED || (word ? leaf.stem.contains("#") : role == Role.LASTING_ID));
  }

  /** The role that the letters before a word's digits give it, as in {@code ord-1001}. */
  static Optional<Role> byStem(Leaf leaf) {
    return split(leaf.stem.substring(0, Math.max(0, leaf.stem.indexOf('#')))).stream()
        .flatMap(word -> ofSubject(word).stream())
        .reduce((earlier, later) -> later);
  }

  static boolean isInstant(String name) {
    return INSTANTS.contains(last(split(name), 0));
  }

  static boolean mayBeTime(String name) {
    return split(name).stream()
        .anyMatch(word -> INSTANTS.contains(word) || CALENDAR.contains(word));
  }

  // The id of something unknown that the test repeats is likely that of a device or the like.
  private static Role unknown(double variety, Role ifDistinct) {
    return variety >= Column.NEARLY_ALL ? ifDistinct : variety > 0.5 ? Role.LIKELY_ID : Role.FIXED;
  }

  private static Optional<Role> ofSubject(String word) {
    return Optional.ofNullable(
        FEW.contains(word)
            ? Role.FIXED
            : PASSING.contains(word)
                ? Role.PASSING_ID
                : LASTING.contains(word) ? Role.LASTING_ID : null);
  }

  private static String last(List<String> words, int back) {
    return words.size() > back ? words.get(words.size() - 1 - back) : "";
  }

  private static List<String> split(String name) {
    return BETWEEN_WORDS
        .splitAsStream(name)
        .filter(it -> !it.isEmpty())
        .map(it -> it.toLowerCase(Locale.ROOT))
        .toList();
  }

  private static Set<String> words(String text) {
    return Set.copyOf(List.of(text.split("\\s+")));
  }
}
