package io.github.flinkverify.spark.internal.script;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class ScriptedQueryInputTest {

  @Test
  void aStepTakenWhileAQueryPollsItsSourcesReachesThemAllInOneBatch() {
    ScriptedQueryInput feed = new ScriptedQueryInput(false);
    MicroBatchStream left = new Source("left", new StructType(), feed, 2).toMicroBatchStream("");
    MicroBatchStream right = new Source("right", new StructType(), feed, 2).toMicroBatchStream("");

    assertThat(left.latestOffset()).isNull();
    feed.tick();
    assertThat(right.latestOffset()).isNull();

    assertThat(left.latestOffset()).isNotNull().isEqualTo(right.latestOffset());
  }
}
