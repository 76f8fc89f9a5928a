package io.github.flinkverify.recording;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleDeserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one pass over a file into the user's types. */
final class Binder {

  private final ColumnNames names = new ColumnNames();
  private final Map<Class<?>, ObjectReader> readers = new HashMap<>();
  private final List<ObjectDeserializer> objects = new ArrayList<>();
  private final ObjectMapper mapper;

  Binder(TextValues values, boolean table) {
    SimpleModule module = new SimpleModule();
    module.setDeserializers(deserializers(values));
    module.setDeserializerModifier(
        new BeanDeserializerModifier() {
          @Override
          public JsonDeserializer<?> modifyDeserializer(
              DeserializationConfig config, BeanDescription type, JsonDeserializer<?> standard) {
            if (!(standard instanceof BeanDeserializerBase bean)) {
              return standard;
            }
            ObjectDeserializer object = new ObjectDeserializer(bean, names, table);
            objects.add(object);
            return object;
          }
        });
    mapper =
        JsonMapper.builder()
            .addModule(module)
            .annotationIntrospector(new UsersAnnotations())
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();
  }

  ColumnNames names() {
    return names;
  }

  /** The value as the type. A refusal names the column, which is null for a whole row. */
  <V> @Nullable V bind(JsonNode value, Class<V> type, @Nullable String column) {
    try {
      return readers
          .computeIfAbsent(type, mapper::readerFor)
          .readValue(new ObjectDeserializer.NodeParser(value));
    } catch (Refusal e) {
      throw refusal(column, value, List.of(), e.getMessage());
    } catch (JsonMappingException e) {
      throw refusal(column, value, e.getPath(), e.getOriginalMessage());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** JSON leaves out null fields, but a field that is in no row at all is probably misnamed. */
  void requireEveryFieldGiven() {
    for (ObjectDeserializer object : objects) {
      if (object.neverGiven().isPresent()) {
        throw new Refusal(
            "no row has \"%s\", a field of %s. If it is always null, say so in one row."
                .formatted(object.neverGiven().get(), object.handledType().getSimpleName()));
      }
    }
  }

  private Refusal refusal(
      @Nullable String column,
      JsonNode value,
      List<JsonMappingException.Reference> path,
      @Nullable String reason) {
    List<String> steps = new ArrayList<>(Stream.ofNullable(column).toList());
    JsonNode node = value;
    for (JsonMappingException.Reference step : path) {
      String field = step.getFieldName();
      // Jackson's path has the names of the Java fields.
      String name = field == null ? String.valueOf(step.getIndex()) : names.spelling(node, field);
      node = field == null ? node.path(step.getIndex()) : node.path(name);
      steps.add(name);
    }
    String place = String.join(".", steps);
    return new Refusal((place.isEmpty() ? "" : "in \"" + place + "\", ") + reason);
  }

  private static SimpleDeserializers deserializers(TextValues values) {
    return new SimpleDeserializers() {
      @Override
      public @Nullable JsonDeserializer<?> findBeanDeserializer(
          JavaType type, DeserializationConfig config, BeanDescription description) {
        return find(type.getRawClass());
      }

      @Override
      public @Nullable JsonDeserializer<?> findEnumDeserializer(
          Class<?> type, DeserializationConfig config, BeanDescription description) {
        return find(type);
      }

      private @Nullable JsonDeserializer<?> find(Class<?> type) {
        Function<String, ?> reader = values.reader(type);
        return reader == null ? null : new ValueDeserializer(type, reader);
      }
    };
  }
}
