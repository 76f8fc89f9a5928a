package io.github.flinkverify.datastream.internal.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkverify.spi.SetupException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;

class FlinkNamesTest {

  private static final FlinkClass NODE = FlinkClass.of(StreamNode.class);

  static class Missing {
    static final FlinkField<Object> FIELD = NODE.field("noSuchField");
    static final FlinkMethod<Object> METHOD = NODE.method("getId", 3);
    static final FlinkClass TYPE = FlinkClass.named("org.apache.flink.Gone");
    static final FlinkClass IN_A_PRESENT_LIBRARY =
        FlinkClass.named("org.apache.flink.Moved").inLibraryOf(StreamNode.class.getName());
  }

  static class Excused {
    static final FlinkField<Object> OLD = NODE.before("1.0").field("noSuchField");
    static final FlinkField<Object> NEW =
        FlinkClass.named("org.apache.flink.Next").since("9.0").field("next");
    static final FlinkClass WITHOUT_ITS_LIBRARY =
        FlinkClass.named("org.example.Inner").inLibraryOf("org.example.Api");
  }

  @Test
  void thisFlinkHasEveryDeclaredName() {
    assertThatNoException().isThrownBy(() -> FlinkNames.resolve(FlinkNames.declaring()));
  }

  @Test
  void everyClassThatDeclaresANameIsResolvedAtStartUp() throws Exception {
    String name = FlinkNames.class.getPackageName();
    List<Class<?>> declaring =
        new ArrayList<>(
            ReflectionSupport.findAllClassesInClasspathRoot(
                FlinkNames.class.getProtectionDomain().getCodeSource().getLocation().toURI(),
                type -> !FlinkNames.constantsOf(type).isEmpty(),
                type -> type.startsWith(name)));

    assertThat(FlinkNames.declaring()).containsAll(declaring);
  }

  @Test
  void allMissingNamesAreListedAtOnce() {
    assertThatThrownBy(() -> FlinkNames.resolve(List.of(Missing.class)))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll(
            FlinkVersion.current(),
            "noSuchField in " + StreamNode.class.getName(),
            "getId in",
            "class org.apache.flink.Gone",
            "class org.apache.flink.Moved");
  }

  @Test
  void aNameOfAnotherVersionOrOfAnAbsentLibraryIsNotMissed() {
    FlinkNames.resolve(List.of(Excused.class));

    assertThat(Excused.NEW.isIn("anything")).isFalse();
    assertThat(Excused.WITHOUT_ITS_LIBRARY.exists()).isFalse();
  }

  @Test
  void aFieldOfAnotherClassIsAnErrorAndNotNull() {
    assertThatThrownBy(() -> NODE.field("transformationUID").getNullable("text"))
        .hasMessageContaining("transformationUID in java.lang.String");
  }
}
