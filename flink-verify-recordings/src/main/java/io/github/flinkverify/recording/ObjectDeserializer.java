package io.github.flinkverify.recording;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TreeTraversingParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gives Jackson each field of a record or POJO under its Java name, and misses none silently. */
@SuppressWarnings("serial") // Jackson's base class is serializable, but this never leaves one read.
final class ObjectDeserializer extends DelegatingDeserializer {

  private final ColumnNames names;
  private final boolean table;
  private final List<SettableBeanProperty> fields = new ArrayList<>();
  private final Set<String> neverGiven = new LinkedHashSet<>();

  ObjectDeserializer(BeanDeserializerBase bean, ColumnNames names, boolean table) {
    super(bean);
    this.names = names;
    this.table = table;
  }

  /** A parser of an object that is already in memory, and so need not be copied. */
  static final class NodeParser extends TreeTraversingParser {

    private final JsonNode root;

    NodeParser(JsonNode root) {
      super(root);
      this.root = root;
    }

    JsonNode takeObject(DeserializationContext context) throws IOException {
      return getParsingContext().getParent().inRoot() ? root : context.readTree(this);
    }
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      return _delegatee.deserialize(parser, context);
    }
    JsonNode given =
        parser instanceof NodeParser row ? row.takeObject(context) : context.readTree(parser);
    if (fields.isEmpty()) {
      ((BeanDeserializerBase) _delegatee).properties().forEachRemaining(fields::add);
      fields.forEach(field -> neverGiven.add(field.getName()));
      if (fields.isEmpty()) {
        throw new Refusal(handledType().getName() + " has no fields to fill.");
      }
    }
    ObjectNode renamed = context.getNodeFactory().objectNode();
    for (SettableBeanProperty field : fields) {
      JsonNode value = names.find(given, field.getName());
      if (value != null) {
        renamed.set(field.getName(), value);
        neverGiven.remove(field.getName());
      } else if (table || field.getType().isPrimitive()) {
        throw ColumnNames.missing(given, field.getName());
      }
    }
    JsonParser values = new NodeParser(renamed);
    values.nextToken();
    return _delegatee.deserialize(values, context);
  }

  /** A field that every object so far has left out. */
  Optional<String> neverGiven() {
    return neverGiven.stream().findFirst();
  }

  // One instance serves every use of a type, so that it sees all of the type's objects.
  @Override
  protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegatee) {
    return this;
  }
}
