package io.github.flinkverify.datastream.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuardedListenerTest {

  @Test
  void itPassesOnEveryKindOfNews() {
    assertThat(GuardedListener.class.getDeclaredMethods())
        .extracting(Method::getName)
        .containsAll(
            Stream.of(OperatorProbe.RecordListener.class.getMethods())
                .map(Method::getName)
                .toList());
  }
}
