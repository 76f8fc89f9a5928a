package io.github.flinkverify.kafka;

import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.kafka.internal.source.Positions;
import io.github.flinkverify.kafka.internal.source.WatchedReader;
import io.github.flinkverify.spi.Fixture;
import io.github.flinkverify.spi.RunRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.util.OperatingSystem;

/** Supplies {@link Kafka} parameters. It is public only for {@link java.util.ServiceLoader}. */
public final class KafkaFixture implements Fixture {

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Override
  public Class<?> type() {
    return Kafka.class;
  }

  @Override
  public Object create(Scope scope) {
    RunRequest request = scope.request();
    FlinkRun run = scope.run(FlinkRun.class);
    Positions positions = new Positions();
    run.wrapReaders(reader -> WatchedReader.watch(reader, positions, request.settings()));
    Kafka kafka =
        new Kafka(
            request.settings().options("kafka"),
            suffix(request),
            OperatingSystem.isWindows(),
            new Waiter(new FlinkJobs(run), positions, PATIENCE));
    scope.closeAfterRun(kafka::close);
    return kafka;
  }

  // A stored savepoint names its topics, so a later build must make the same ones.
  private static Kafka.Suffix suffix(RunRequest request) {
    boolean stored = request.condition().baseline() != null;
    int number = stored ? request.test().hashCode() : ThreadLocalRandom.current().nextInt();
    return new Kafka.Suffix("%08x".formatted(number), stored);
  }

  private record FlinkJobs(FlinkRun run) implements RunningJobs {

    @Override
    public boolean anyIsRunning() {
      return run.hasRunningJob();
    }

    @Override
    public void settle() throws Exception {
      run.settle();
    }

    @Override
    public Optional<Throwable> failure() {
      return Optional.ofNullable(run.failure().getNow(null));
    }
  }
}
