package io.github.flinkverify.datastream.internal.replay.input;

import io.github.flinkverify.datastream.internal.flink.RecordParts;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the times, numbers and words in a record, however deep they lie. */
final class Templates {
  private static final int DEPTH = 8;
  private static final int MOST_PARTS = 200;
  private static final int LONGEST_TEXT = 20_000;

  private Templates() {}

  /** The template of a value. Its leaves are added to the list, in order. */
  static Template of(@Nullable Object value, Leaf.Place place, List<Leaf> leaves) {
    return of(value, place, leaves, DEPTH);
  }

  private static Template of(
      @Nullable Object value, Leaf.Place place, List<Leaf> leaves, int depth) {
    if (value == null || depth == 0) {
      return new Constant(value);
    }
    if (value instanceof String text) {
      return ofText(text, text, place, leaves, built -> built);
    }
    if (value instanceof byte[] bytes) {
      String text = new String(bytes, StandardCharsets.UTF_8);
      boolean readable =
          text.chars().noneMatch(c -> c == 0xFFFD || (c < ' ' && !Character.isWhitespace(c)));
      return readable
          ? ofText(value, text, place, leaves, built -> built.getBytes(StandardCharsets.UTF_8))
          : new Constant(value);
    }
    Leaf leaf = leaf(value, place);
    if (leaf != null) {
      leaves.add(leaf);
      return leaf;
    }
    RecordParts parts = RecordParts.of(value);
    if (parts == null || parts.names().size() > MOST_PARTS) {
      return new Constant(value);
    }
    List<Template> children = new ArrayList<>();
    for (int i = 0; i < parts.names().size(); i++) {
      children.add(
          of(
              parts.values().get(i),
              place.child(parts.names().get(i), value.getClass().getSimpleName()),
              leaves,
              depth - 1));
    }
    return new Composite(value, children, parts.assembler());
  }

  private static Template ofText(
      Object value,
      String text,
      Leaf.Place place,
      List<Leaf> leaves,
      Function<String, Object> convert) {
    if (text.length() > LONGEST_TEXT) {
      return new Constant(value);
    }
    List<Template> pieces = new ArrayList<>();
    int end = 0;
    for (Text.Found found : Text.leaves(text, place)) {
      pieces.add(new Constant(text.substring(end, found.start())));
      pieces.add(found.leaf());
      leaves.add(found.leaf());
      end = found.end();
    }
    pieces.add(new Constant(text.substring(end)));
    return new Composite(
        value,
        pieces,
        parts -> {
          StringBuilder built = new StringBuilder();
          for (Object part : parts) {
            built.append(part);
          }
          return convert.apply(built.toString());
        });
  }

  @SuppressWarnings("JavaUtilDate") // Users' records have them.
  private static @Nullable Leaf leaf(Object value, Leaf.Place place) {
    if (value instanceof Long number) {
      return new Leaf(place, Leaf.Form.NUMBER, value, number, "", next -> next);
    }
    if (value instanceof Integer number) {
      return new Leaf(place, Leaf.Form.NUMBER, value, number, "", Math::toIntExact);
    }
    if (value instanceof Double number && number >= 1e9 && number < 1e13) {
      return new Leaf(
          place, Leaf.Form.NUMBER, value, number.longValue(), "", next -> next + number % 1);
    }
    if (value instanceof UUID id) {
      return Text.uuid(id, value, place, next -> next);
    }
    if (value instanceof Date date) {
      return new Leaf(
          place,
          Leaf.Form.TIME,
          value,
          date.getTime(),
          "",
          next -> {
            Date moved = (Date) date.clone();
            moved.setTime(next);
            return moved;
          });
    }
    if (value instanceof LocalDate date) {
      return new Leaf(
          place,
          Leaf.Form.TIME,
          value,
          date.toEpochDay() * Text.DAY,
          Text.DATE_ONLY,
          next -> LocalDate.ofEpochDay(Math.floorDiv(next, Text.DAY)));
    }
    if (value instanceof Temporal time && time.isSupported(ChronoUnit.MILLIS)) {
      long millis = Text.millis(time);
      return new Leaf(
          place,
          Leaf.Form.TIME,
          value,
          millis,
          Text.stem(time),
          next -> time.plus(next - millis, ChronoUnit.MILLIS));
    }
    return null;
  }

  private record Constant(@Nullable Object value) implements Template {
    @Override
    public boolean canMove() {
      return false;
    }

    @Override
    public @Nullable Object build(Round round) {
      return value;
    }
  }

  private static final class Composite implements Template {
    private final Object original;
    private final List<Template> children;
    private final RecordParts.Assembler assembler;
    private @Nullable Boolean canMove;

    Composite(Object original, List<Template> children, RecordParts.Assembler assembler) {
      this.original = original;
      this.children = children;
      this.assembler = assembler;
    }

    @Override
    public boolean canMove() {
      if (canMove == null) {
        canMove = children.stream().anyMatch(Template::canMove);
      }
      return canMove;
    }

    @Override
    public Object build(Round round) throws ReflectiveOperationException {
      if (round.number() == 0 || !canMove()) {
        return original;
      }
      @Nullable Object[] parts = new Object[children.size()];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = children.get(i).build(round);
      }
      return assembler.assemble(parts);
    }
  }
}
