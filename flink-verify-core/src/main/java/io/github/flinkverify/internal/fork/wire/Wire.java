package io.github.flinkverify.internal.fork.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads messages, each as its length and then a tree of tagged values.
 *
 * <p>It reflects on records because the test JVM may bring no library, and a hand-written codec
 * would repeat every field of every observation. Both ends have the same version of the records.
 */
public final class Wire {

  private static final String OURS = "io.github.flinkverify.";
  private static final Tag[] TAGS = Tag.values();

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return new Shape(type);
        }
      };

  private enum Tag {
    NULL,
    BOOLEAN,
    INT,
    LONG,
    DOUBLE,
    TEXT,
    ENUM,

    LIST,
    MAP,
    RECORD
  }

  private Wire() {}

  /** Writes a message in one piece, and flushes it. */
  public static void write(ForkMessage message, OutputStream out) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream frame = new DataOutputStream(bytes);
    frame.writeInt(0);
    try {
      writeValue(message, frame);
    } catch (ReflectiveOperationException e) {
      throw new IOException("A message cannot be written", e);
    }
    byte[] whole = bytes.toByteArray();
    ByteBuffer.wrap(whole).putInt(whole.length - Integer.BYTES);
    out.write(whole);
    out.flush();
  }

  /** Whether a whole message can be read without waiting. The stream must support marks. */
  public static boolean ready(DataInputStream in) throws IOException {
    if (in.available() < Integer.BYTES) {
      return false;
    }
    in.mark(Integer.BYTES);
    boolean whole = in.readInt() <= in.available();
    in.reset();
    return whole;
  }

  /** Reads the next message, and waits for it if need be. */
  public static ForkMessage read(DataInputStream in) throws IOException {
    try {
      return (ForkMessage)
          requireNonNull(readValue(new DataInputStream(new ByteArrayInputStream(readBytes(in)))));
    } catch (ReflectiveOperationException e) {
      throw new IOException("A message cannot be read", e);
    }
  }

  private static void writeValue(@Nullable Object value, DataOutputStream out)
      throws IOException, ReflectiveOperationException {
    if (value == null) {
      tag(Tag.NULL, out);
    } else if (value instanceof Boolean flag) {
      tag(Tag.BOOLEAN, out).writeBoolean(flag);
    } else if (value instanceof Integer number) {
      tag(Tag.INT, out).writeInt(number);
    } else if (value instanceof Long number) {
      tag(Tag.LONG, out).writeLong(number);
    } else if (value instanceof Double number) {
      tag(Tag.DOUBLE, out).writeDouble(number);
    } else if (value instanceof String text) {
      writeText(text, tag(Tag.TEXT, out));
    } else if (value instanceof Enum<?> constant) {
      writeText(constant.getDeclaringClass().getName(), tag(Tag.ENUM, out));
      writeText(constant.name(), out);
    } else if (value instanceof List<?> list) {
      writeAll(list, tag(Tag.LIST, out));
    } else if (value instanceof Map<?, ?> map) {
      writeAll(map.keySet(), tag(Tag.MAP, out));
      writeAll(map.values(), out);
    } else if (value instanceof Record) {
      writeText(value.getClass().getName(), tag(Tag.RECORD, out));
      writeAll(SHAPES.get(value.getClass()).partsOf(value), out);
    } else {
      throw new IOException("A message cannot hold a " + value.getClass().getName());
    }
  }

  private static @Nullable Object readValue(DataInputStream in)
      throws IOException, ReflectiveOperationException {
    return switch (TAGS[in.readByte()]) {
      case NULL -> null;
      case BOOLEAN -> in.readBoolean();
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case DOUBLE -> in.readDouble();
      case TEXT -> readText(in);
      case ENUM -> readType(in).getField(readText(in)).get(null);
      case LIST -> readAll(in);
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        List<Object> keys = readAll(in);
        List<Object> values = readAll(in);
        for (int i = 0; i < keys.size(); i++) {
          map.put(keys.get(i), values.get(i));
        }
        yield map;
      }
      case RECORD -> SHAPES.get(readType(in)).constructor.newInstance(readAll(in).toArray());
    };
  }

  @SuppressWarnings("EnumOrdinal") // Nothing is stored, and both ends have the same version.
  private static DataOutputStream tag(Tag tag, DataOutputStream out) throws IOException {
    out.writeByte(tag.ordinal());
    return out;
  }

  private static void writeAll(Collection<?> values, DataOutputStream out)
      throws IOException, ReflectiveOperationException {
    out.writeInt(values.size());
    for (Object value : values) {
      writeValue(value, out);
    }
  }

  private static List<Object> readAll(DataInputStream in)
      throws IOException, ReflectiveOperationException {
    List<Object> values = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      values.add(readValue(in));
    }
    return values;
  }

  private static void writeText(String text, DataOutputStream out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(DataInputStream in) throws IOException {
    return new String(readBytes(in), UTF_8);
  }

  private static byte[] readBytes(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }

  private static Class<?> readType(DataInputStream in) throws IOException, ClassNotFoundException {
    String name = readText(in);
    if (!name.startsWith(OURS)) {
      throw new ClassNotFoundException(name);
    }
    return Class.forName(name);
  }

  private static final class Shape {
    private final List<Method> accessors = new ArrayList<>();
    private final Constructor<?> constructor;

    Shape(Class<?> type) {
      List<Class<?>> types = new ArrayList<>();
      for (RecordComponent component : type.getRecordComponents()) {
        accessors.add(component.getAccessor());
        types.add(component.getType());
      }
      try {
        constructor = type.getConstructor(types.toArray(new Class<?>[0]));
      } catch (NoSuchMethodException e) {
        throw new IllegalArgumentException(type + " is not public", e);
      }
    }

    List<Object> partsOf(Object record) throws ReflectiveOperationException {
      List<Object> parts = new ArrayList<>();
      for (Method accessor : accessors) {
        parts.add(accessor.invoke(record));
      }
      return parts;
    }
  }
}
