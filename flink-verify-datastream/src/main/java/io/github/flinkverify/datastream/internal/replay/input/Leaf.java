package io.github.flinkverify.datastream.internal.replay.input;

import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/**
 * One time, whole number or word in a record, with the means to write another of the same shape.
 */
final class Leaf implements Template {
  private static final Pattern POSITIONAL = Pattern.compile("f\\d+|_\\w+");

  /** What it is, whatever its Java type or notation. */
  enum Form {
    TIME,
    NUMBER,
    WORD
  }

  /**
   * Where it is in its record.
   *
   * @param path the same for its counterparts in other records
   * @param name its field or key, or empty
   * @param owner the name of what has that field, or empty
   */
  record Place(String path, String name, String owner) {
    Place child(String part, String type) {
      // Jackson's nodes keep their content in fields that start with an underscore.
      boolean named = !part.isEmpty() && !POSITIONAL.matcher(part).matches();
      return new Place(
          path + "/" + part,
          named ? part : part.startsWith("f") ? "" : name,
          named ? (name.isEmpty() ? type : name) : owner);
    }
  }

  final Place place;
  final Form form;
  final Object original;

  /** Epoch milliseconds, the number itself, or the digits in a word. */
  final long number;

  /** A word without those digits. */
  final String stem;

  private final LongFunction<Object> write;
  private Role role = Role.FIXED;
  private ToLongFunction<Round> offset = round -> 0;

  Leaf(
      Place place,
      Form form,
      Object original,
      long number,
      String stem,
      LongFunction<Object> write) {
    this.place = place;
    this.form = form;
    this.original = original;
    this.number = number;
    this.stem = stem;
    this.write = write;
  }

  Role role() {
    return role;
  }

  /** Has it move by an offset in the rounds in which its role moves. */
  void moves(Role as, ToLongFunction<Round> by) {
    role = as;
    offset = by;
  }

  @Override
  public boolean canMove() {
    return role != Role.FIXED;
  }

  @Override
  public Object build(Round round) {
    return round.number() == 0 || !round.moving().contains(role)
        ? original
        : write.apply(Math.addExact(number, offset.applyAsLong(round)));
  }
}
