package io.github.flinkverify.datastream.internal.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.flink.runtime.rpc.FencedRpcEndpoint;
import org.apache.flink.runtime.rpc.FencedRpcGateway;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.exceptions.EndpointNotStartedException;
import org.apache.flink.runtime.rpc.exceptions.FencingTokenException;
import org.apache.flink.runtime.rpc.exceptions.RecipientUnreachableException;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class EndpointTest {

  private final RpcService service =
      new LocalRpcSystem(Executors.defaultThreadFactory()).createAndStart();
  private final Tally tally = new Tally(service);
  private final TallyGateway gateway = tally.getSelfGateway(TallyGateway.class);

  /** What the component under test offers. */
  public interface TallyGateway extends FencedRpcGateway<String> {
    void add(int value);

    CompletableFuture<List<Integer>> values();

    CompletableFuture<Void> fail(Throwable failure);
  }

  @AfterEach
  void close() {
    service.closeAsync().join();
  }

  @Test
  void callsRunInTheOrderInWhichTheyWereMade() {
    tally.start();
    IntStream.range(0, 500).forEach(gateway::add);

    assertThat(gateway.values().join()).isEqualTo(IntStream.range(0, 500).boxed().toList());
  }

  @Test
  void callsFromManyThreadsRunOneAtATime() {
    tally.start();
    IntStream.range(0, 5_000).parallel().forEach(gateway::add);

    assertThat(gateway.values().join()).hasSize(5_000).doesNotHaveDuplicates();
  }

  @Test
  void anErrorInATaskDoesNotKeepLaterCallsFromRunning() {
    tally.start();
    tally.later(() -> {
      throw new NoClassDefFoundError("gone");
    });
    gateway.add(1);

    assertThat(gateway.values().join()).containsExactly(1);
  }

  @Test
  void anErrorInACallGoesToItsCaller() {
    tally.start();

    assertThatThrownBy(gateway.fail(new StackOverflowError("deep"))::join)
        .hasRootCauseMessage("deep");
    assertThat(gateway.values().join()).isEmpty();
  }

  @Test
  void aCallIsRefusedBeforeTheStartAndAfterTheEnd() {
    assertThatThrownBy(gateway.values()::join)
        .hasCauseInstanceOf(EndpointNotStartedException.class);
    tally.start();
    tally.closeAsync().join();

    assertThatThrownBy(gateway.values()::join)
        .hasCauseInstanceOf(RecipientUnreachableException.class);
  }

  @Test
  void onlyTheLeadersTokenGetsThrough() {
    tally.start();

    assertThat(
            service
                .connect(tally.getAddress(), "leader", TallyGateway.class)
                .join()
                .values()
                .join())
        .isEmpty();
    assertThatThrownBy(
            service.connect(tally.getAddress(), "former", TallyGateway.class).join().values()::join)
        .hasCauseInstanceOf(FencingTokenException.class);
  }

  private static final class Tally extends FencedRpcEndpoint<String> implements TallyGateway {
    private final List<Integer> values = new ArrayList<>();

    Tally(RpcService service) {
      super(service, "tally", "leader");
    }

    void later(Runnable task) {
      runAsync(task);
    }

    @Override
    public void add(int value) {
      values.add(value);
    }

    @Override
    public CompletableFuture<List<Integer>> values() {
      return CompletableFuture.completedFuture(List.copyOf(values));
    }

    @Override
    public CompletableFuture<Void> fail(Throwable failure) {
      ExceptionUtils.rethrow(failure);
      return null;
    }
  }
}
