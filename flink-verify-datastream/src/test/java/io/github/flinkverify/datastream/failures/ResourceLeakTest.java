package io.github.flinkverify.datastream.failures;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.spi.Finding;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ResourceLeakTest {
  private static final Queue<AutoCloseable> TO_CLOSE = new ConcurrentLinkedQueue<>();
  private static final ExecutorService SHARED =
      Executors.newFixedThreadPool(64, task -> Threads.daemon("shared", task));
  private static volatile ServerSocket server;

  enum Holds {
    POOL,
    POOL_FOR_ONE_RECORD,
    TIMER_IN_NO_FIELD,
    THREAD_IN_NO_FIELD,
    SOCKET,
    SHARED_POOL
  }

  @BeforeEach
  void listen() throws IOException {
    server = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    TO_CLOSE.add(server);
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!TO_CLOSE.isEmpty()) {
      TO_CLOSE.remove().close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "POOL, a thread pool",
    "POOL_FOR_ONE_RECORD, a thread pool",
    "TIMER_IN_NO_FIELD, a thread pool",
    "THREAD_IN_NO_FIELD, a thread \"waiter\"",
    "SOCKET, a socket"
  })
  void whatEachInstanceLeavesOpenIsNamedWithItsFunction(Holds holds, String what) {
    Finding finding = run(holds, false).error(Check.RESOURCE_LEAK);

    assertThat(finding.operator()).isEqualTo("lookup");
    assertThat(finding.message()).contains("Lookup leaves " + what + " open");
  }

  @ParameterizedTest
  @EnumSource
  void whatIsClosedOrSharedIsNoLeak(Holds holds) {
    run(holds, true).clean(Check.RESOURCE_LEAK);
  }

  @Test
  void itRestartsTheJobItselfWhenRecoveryIsOff() {
    Jobs.lookup = new Lookup(Holds.POOL, false);
    Launched.with(Map.of("check.recovery", "off"), Jobs.class, "looksUp")
        .error(Check.RESOURCE_LEAK);
  }

  private static Launched run(Holds holds, boolean closes) {
    Jobs.lookup = new Lookup(holds, closes);
    return Launched.standard(Jobs.class, "looksUp");
  }

  static class Jobs {
    static volatile Lookup lookup;

    @PipelineTest
    void looksUp() throws Exception {
      assertThat(
              StreamExecutionEnvironment.getExecutionEnvironment()
                  .fromData(1, 2, 3, 4)
                  .map(lookup)
                  .uid("lookup")
                  .executeAndCollect(10))
          .hasSize(4);
    }
  }

  private static final class Lookup extends RichMapFunction<Integer, Integer> {
    private final Holds holds;
    private final boolean closes;
    private transient Object client;
    private transient AutoCloseable closing;

    Lookup(Holds holds, boolean closes) {
      this.holds = holds;
      this.closes = closes;
    }

    @Override
    public void open(OpenContext context) throws Exception {
      AutoCloseable close =
          switch (holds) {
            case POOL -> {
              ExecutorService pool = Executors.newSingleThreadExecutor();
              pool.submit(() -> {}).get();
              client = pool;
              yield pool::shutdown;
            }
            case POOL_FOR_ONE_RECORD -> {
              ExecutorService pool = Executors.newFixedThreadPool(2);
              client = pool;
              yield pool::shutdown;
            }
            case TIMER_IN_NO_FIELD -> {
              ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
              timer.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);
              yield timer::shutdownNow;
            }
            case THREAD_IN_NO_FIELD -> {
              Semaphore stop = new Semaphore(0);
              new Thread(stop::acquireUninterruptibly, "waiter").start();
              yield stop::release;
            }
            case SOCKET -> {
              Socket socket = new Socket(server.getInetAddress(), server.getLocalPort());
              client = List.of(socket);
              yield socket;
            }
            case SHARED_POOL -> {
              SHARED.submit(() -> {}).get();
              client = SHARED;
              yield () -> {};
            }
          };
      TO_CLOSE.add(close);
      closing = closes ? close : () -> {};
    }

    @Override
    public Integer map(Integer id) throws Exception {
      if (holds == Holds.POOL_FOR_ONE_RECORD && id == 4) {
        ((ExecutorService) client).submit(() -> {}).get();
      }
      return id;
    }

    @Override
    public void close() throws Exception {
      closing.close();
    }
  }
}
