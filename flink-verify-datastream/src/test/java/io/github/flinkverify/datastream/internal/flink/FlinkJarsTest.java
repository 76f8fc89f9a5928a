package io.github.flinkverify.datastream.internal.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.graph.UsersKey;
import org.junit.jupiter.api.Test;

class FlinkJarsTest {

  @Test
  void aClassIsFlinksByItsJarAndNotByItsPackage() {
    assertThat(FlinkJars.contain(StreamNode.class)).isTrue();
    assertThat(FlinkJars.contain(UsersKey.class)).isFalse();
    assertThat(FlinkJars.contain(String.class)).isFalse();
  }

  @Test
  void aUsersKeyInFlinksPackageIsLookedInto() throws Exception {
    UsersKey key = new UsersKey(DayOfWeek.MONDAY);

    assertThat(UserValues.estrange(key)).isNotEqualTo(key);
  }
}
