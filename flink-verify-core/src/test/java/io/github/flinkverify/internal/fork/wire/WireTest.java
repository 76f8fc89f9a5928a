package io.github.flinkverify.internal.fork.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.internal.verdict.Verdict;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Finding;
import io.github.flinkverify.spi.Lead;
import io.github.flinkverify.spi.Severity;
import io.github.flinkverify.spi.observation.Evidence;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WireTest {
  private static final ForkMessage RESULT =
      new ForkMessage.Concluded(
          "id",
          new TestResult(
              "a.B",
              "sums",
              null,
              TestResult.Status.FAILED,
              1L << 40,
              null,
              new Verdict(
                  List.of(
                      new Finding(
                          Check.LATE_EVENTS, Severity.ERROR, null, 21, "é\u0000😀".repeat(50_000))),
                  List.of(),
                  List.of(),
                  List.of(),
                  List.of(),
                  Map.of("seed", "7"))));

  @Test
  void aMessageComesBackAsItWasWritten() throws IOException {
    assertThat(Wire.read(stream(bytes(RESULT)))).isEqualTo(RESULT);
  }

  @Test
  void aMessageIsNotReadyUntilItsLastByteIsThere() throws IOException {
    byte[] whole = bytes(new ForkMessage.Refused("no"));
    for (int length = 0; length <= whole.length; length++) {
      assertThat(Wire.ready(stream(Arrays.copyOf(whole, length))))
          .isEqualTo(length == whole.length);
    }
  }

  @Test
  void everyTypeThatAMessageCanHoldIsOneThatTheWireKnows() {
    Set<Type> leaves = new HashSet<>();
    collect(ForkMessage.class, new HashSet<>(), leaves);
    assertThat(leaves)
        .isSubsetOf(
            boolean.class,
            Boolean.class,
            int.class,
            Integer.class,
            long.class,
            Long.class,
            double.class,
            Double.class,
            String.class,
            List.class,
            Map.class);
  }

  private static void collect(Type type, Set<Type> seen, Set<Type> leaves) {
    // A lead never holds a baseline.
    if (type == Condition.Baseline.class || !seen.add(type)) {
      return;
    }
    if (type instanceof ParameterizedType generic) {
      leaves.add(generic.getRawType());
      Arrays.stream(generic.getActualTypeArguments()).forEach(part -> collect(part, seen, leaves));
    } else if (type == Evidence.class) {
      Stream.concat(Stream.of(Evidence.class.getClasses()), Stream.of(Lead.class))
          .forEach(kind -> collect(kind, seen, leaves));
    } else if (type instanceof Class<?> sealed && sealed.isInterface() && sealed.isSealed()) {
      Arrays.stream(sealed.getPermittedSubclasses()).forEach(part -> collect(part, seen, leaves));
    } else if (type instanceof Class<?> record
        && record.isRecord()
        && Modifier.isPublic(record.getModifiers())) {
      for (RecordComponent part : record.getRecordComponents()) {
        collect(part.getGenericType(), seen, leaves);
      }
    } else if (!(type instanceof Class<?> constants && constants.isEnum())) {
      leaves.add(type);
    }
  }

  private static byte[] bytes(ForkMessage message) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Wire.write(message, out);
    return out.toByteArray();
  }

  private static DataInputStream stream(byte[] bytes) {
    return new DataInputStream(new ByteArrayInputStream(bytes));
  }
}
