package io.github.flinkverify.datastream.internal.replay.input;

import static java.util.stream.Collectors.toSet;

import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test's records, and their counterparts in each later round: later in time, and with fresh ids.
 */
public final class GrownInput {
  private static final long UNTIMED_GAP = 1_000;

  private final List<ParsedRecord> records;
  private final Ids ids = new Ids();
  private final long[] offsets;
  private final long grain;
  private final long period;

  /**
   * One record that the test's run saw.
   *
   * @param stream the same for all records of one stream
   * @param eventTime the timestamp that the job gave it, if any
   */
  public record Sample(String stream, @Nullable Object value, @Nullable Long eventTime) {}

  /**
   * Works out how an input goes on.
   *
   * @param derived records that the job made of it, whose fields may name what its text does not
   */
  public GrownInput(List<Sample> input, List<Sample> derived) {
    records = parse(input);
    List<Column> columns = Column.of(records);
    List<@Nullable Long> times = Times.mark(records, columns);
    ids.learn(columns);
    ids.learn(Column.of(parse(derived)));
    ids.mark(columns);

    long[] sorted =
        times.stream().filter(Objects::nonNull).mapToLong(it -> it).distinct().sorted().toArray();
    long span = sorted.length == 0 ? 0 : sorted[sorted.length - 1] - sorted[0];
    // Shifts that keep to the input's own grain leave whole seconds and whole minutes whole.
    grain =
        span == 0
            ? UNTIMED_GAP
            : LongStream.of(sorted)
                .mapToObj(time -> BigInteger.valueOf(time - sorted[0]))
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .longValue();
    period =
        span == 0
            ? UNTIMED_GAP * Math.max(1, records.size())
            : onGrain(span + span / (sorted.length - 1));
    offsets = new long[records.size()];
    for (int i = 1; i < offsets.length; i++) {
      Long time = times.get(i);
      offsets[i] =
          span == 0
              ? i * UNTIMED_GAP
              : Math.max(offsets[i - 1], time == null ? 0 : time - sorted[0]);
    }
  }

  public int size() {
    return records.size();
  }

  /** The time that one round takes at the test's own pace. */
  public long period() {
    return period;
  }

  /** The next length of time, from the given one up, by which a round can be shifted. */
  public long onGrain(long millis) {
    return -Math.floorDiv(-millis, grain) * grain;
  }

  /** How long after the start of its round a record arrives. */
  public long offset(int index) {
    return offsets[index];
  }

  /**
   * A record's counterpart in a round. It can share parts with the test's own.
   *
   * @throws ArithmeticException if a number no longer fits its type
   */
  public @Nullable Object record(int index, Round round) throws ReflectiveOperationException {
    return records.get(index).template().build(round);
  }

  /** Whether a time was found that goes on for ever, as a time of day does not. */
  public boolean hasDates() {
    return leaves()
        .anyMatch(leaf ->
            leaf.role() == Role.TIME
                && (leaf.form == Leaf.Form.NUMBER || !leaf.stem.equals(Text.TIME_OF_DAY)));
  }

  /** The roles that some value has. */
  public Set<Role> roles() {
    return leaves().map(Leaf::role).collect(toSet());
  }

  /**
   * What findings call the values with one of some roles: by their fields, or else by an example.
   */
  public List<String> names(Predicate<Role> wanted, UnaryOperator<String> example) {
    Map<String, String> byColumn = new LinkedHashMap<>();
    leaves()
        .filter(leaf -> wanted.test(leaf.role()))
        .forEach(leaf ->
            byColumn.computeIfAbsent(
                leaf.place.path(),
                path ->
                    ids.nameOf(leaf).isEmpty()
                        ? example.apply(leaf.original.toString())
                        : ids.nameOf(leaf)));
    return byColumn.values().stream().distinct().toList();
  }

  private Stream<Leaf> leaves() {
    return records.stream().flatMap(record -> record.leaves().stream());
  }

  private static List<ParsedRecord> parse(List<Sample> samples) {
    return samples.stream()
        .map(it -> ParsedRecord.of(it.stream(), it.value(), it.eventTime()))
        .toList();
  }
}
