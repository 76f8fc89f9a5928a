package io.github.flinkverify.datastream.internal.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.FutureTask;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.junit.jupiter.api.Test;

class CollectedOutputTest {
  private final CollectedOutput output = new CollectedOutput(new Object(), true);

  @Test
  void withheldRecordsShowOnlyUpToTheBarrierOfACompletedCheckpoint() throws Exception {
    output.restart(true);
    append(output, 1, 2);
    output.mark(7);
    append(output, 3);

    assertThat(taken()).isEmpty();
    output.commit(6);
    assertThat(taken()).isEmpty();
    output.commit(7);
    assertThat(taken()).containsExactly(1L, 2L);
  }

  @Test
  void aRestartTakesBackWhatNoCheckpointCovers() throws Exception {
    append(output, 1);
    output.withhold();
    append(output, 2);
    output.mark(1);
    append(output, 3);
    output.commitLatest();
    output.restart(false);
    append(output, 3, 4);

    assertThat(taken()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void aJobThatRestartsByItselfKeepsWhatItsRestoredCheckpointCovers() throws Exception {
    output.restart(true);
    append(output, 1);
    output.mark(1);
    append(output, 2);
    output.mark(2);
    output.failOver(OptionalLong.of(1));
    output.commitAll();

    assertThat(taken()).containsExactly(1L);
  }

  @Test
  void aWriterThatWaitsForAReaderIsFreedWhenNobodyWillRead() throws Exception {
    FutureTask<Void> writing =
        new FutureTask<>(() -> {
          output.append(new CollectedOutput.Entry(ByteBuffer.allocate(65 << 20), 1, null));
          append(output, 2);
          return null;
        });
    new Thread(writing).start();
    output.discard();
    writing.get();

    assertThat(taken()).isEmpty();
  }

  @Test
  void eachIteratorGetsItsOwnRecordsOnce() throws Exception {
    CollectService service = new CollectService(false);
    OperatorID first = new OperatorID();
    OperatorID second = new OperatorID();
    CollectedOutput one = service.add("one", first);
    CollectedOutput other = service.add("other", second);
    append(one, 1, 2);
    append(other, 3);

    assertThat(fetched(service, first)).containsExactly(1L, 2L);
    service.end(true);
    assertThat(fetched(service, first)).isEmpty();
    assertThat(fetched(service, second)).containsExactly(3L);
  }

  private static List<Long> fetched(CollectService service, OperatorID sink) throws Exception {
    return ((CollectCoordinationResponse) service.next(sink)).getResults(LongSerializer.INSTANCE);
  }

  private static void append(CollectedOutput target, long... values) throws InterruptedException {
    for (long value : values) {
      target.append(
          new CollectedOutput.Entry(ByteBuffer.allocate(8).putLong(0, value), value, null));
    }
  }

  private List<Long> taken() {
    return output.take().stream().map(CollectedOutput.Entry::timestamp).toList();
  }
}
