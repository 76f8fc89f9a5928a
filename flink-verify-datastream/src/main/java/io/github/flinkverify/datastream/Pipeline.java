package io.github.flinkverify.datastream;

import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.script.ScriptRunner;
import io.github.flinkverify.datastream.internal.state.StateScan;
import io.github.flinkverify.spi.Fixture;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalInt;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A whole job on the shared cluster, driven step by step. Declare it as a parameter of a {@code
 * PipelineTest}, build the job from its inputs and outputs, and then take steps. The first step
 * starts the job, and each returns when the job has gone quiet. An exception in the job is thrown
 * from the step that caused it.
 *
 * <p>Processing time stands still at 2020-01-01T00:00:00Z until it is advanced. That does not reach
 * {@code System.currentTimeMillis()}, async I/O timeouts or threads that the job starts itself. Use
 * it from the test's thread only.
 */
public final class Pipeline {

  private final ScriptRunner driver;

  private Pipeline(ScriptRunner driver) {
    this.driver = driver;
  }

  /** A job's {@code main}, with its arguments. */
  public interface Main {
    void run() throws Exception;
  }

  /** The job's environment, for its configuration and for sources of its own. */
  public StreamExecutionEnvironment environment() {
    return driver.wiring().environment();
  }

  /** Adds an input. */
  public <T> Input<T> input(Class<T> type) {
    return input(TypeInformation.of(type));
  }

  /** Adds an input of a type that a class alone does not describe, such as a tuple. */
  public <T> Input<T> input(TypeInformation<T> type) {
    return new Input<>(driver.wiring().input(type));
  }

  /** The same, under a name that failures show and that is its uid. */
  public <T> Input<T> input(String name, TypeInformation<T> type) {
    return new Input<>(driver.wiring().input(name, type));
  }

  /** Makes a stream readable, under a name that failures show. */
  public <T> Output<T> output(String name, DataStream<T> stream) {
    return new Output<>(driver.wiring().drain(name, stream));
  }

  /** Makes a main or side output of the job readable. */
  public <T> Output<T> output(DataStream<T> stream) {
    return new Output<>(driver.wiring().output(stream));
  }

  /**
   * Builds the job by running its {@code main} up to {@code execute()}. Each of its sources and
   * sinks must then be replaced or kept, so that none reaches a real system by accident.
   */
  public void load(Main main) throws Exception {
    driver.wiring().load(main::run);
  }

  /** Puts an input in place of the loaded job's source with this uid or name. */
  public <T> Input<T> replaceSource(String uidOrName, Class<T> type) {
    return new Input<>(driver.wiring().replaceSource(uidOrName, type));
  }

  /** Puts an output in place of the loaded job's sink with this uid or name. */
  public <T> Output<T> replaceSink(String uidOrName, Class<T> type) {
    return new Output<>(driver.wiring().replaceSink(uidOrName, type));
  }

  /** Lets the loaded job's source or sink with this uid or name run for real. */
  public void keep(String uidOrName) {
    driver.wiring().keep(uidOrName);
  }

  /** The job's processing time. */
  public Instant now() {
    return Instant.ofEpochMilli(driver.now());
  }

  /** Moves processing time forward. Timers and windows fire in order, and state expires. */
  public void advanceClock(Duration by) {
    advanceClockTo(now().plus(by));
  }

  /** Moves processing time forward to an instant. */
  public void advanceClockTo(Instant time) {
    driver.advanceClock(time.toEpochMilli());
  }

  /** Completes a checkpoint, so that a real sink flushes and commits. The job goes on. */
  public void checkpoint() {
    driver.checkpoint();
  }

  /** Takes a checkpoint, kills the job, and restores it from that checkpoint. */
  public void crashAndRestore() {
    driver.crashAndRestore(OptionalInt.empty());
  }

  /** The same, restoring at another job-wide parallelism. Inputs keep their partitions. */
  public void crashAndRestore(int parallelism) {
    if (parallelism < 1) {
      throw new IllegalArgumentException(
          "The parallelism must be at least 1, not " + parallelism + ".");
    }
    driver.crashAndRestore(OptionalInt.of(parallelism));
  }

  /** A named state of the operator with this uid or name. Each call on it reads it afresh. */
  public StateView state(String operator, String name) {
    return new StateView(driver, operator, name);
  }

  /**
   * A metric of the operator with this uid or name. Each call on it reads it afresh.
   *
   * @param name with the groups above it, as in {@code region.EU.orders}
   */
  public MetricView metric(String operator, String name) {
    return new MetricView(driver, operator, name);
  }

  /** How many timers, of both kinds, the operator with this uid or name has pending. */
  public long timers(String operator) {
    return driver.inspect(operator, instance -> StateScan.timers(instance.operator())).stream()
        .mapToLong(count -> count)
        .sum();
  }

  /** Supplies the parameter. */
  public static final class Provider implements Fixture {

    @Override
    public Class<?> type() {
      return Pipeline.class;
    }

    @Override
    public Pipeline create(Scope scope) {
      return new Pipeline(new ScriptRunner(scope.run(FlinkRun.class)));
    }
  }
}
