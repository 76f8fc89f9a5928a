package io.github.flinkverify.spark;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.internal.script.Transcript;
import io.github.flinkverify.spark.internal.query.StateReader;
import io.github.flinkverify.spark.internal.script.QueryScriptRunner;
import io.github.flinkverify.spark.internal.session.SparkRun;
import io.github.flinkverify.spi.Fixture;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructType;

/**
 * Steps through streaming queries on the shared session. Ask for it as a parameter of a pipeline
 * test.
 *
 * <p>Make the inputs and start the queries, and then take steps. Each step returns when every query
 * has committed it, along with all that its watermark releases. What a query throws comes out of
 * the step that caused it. Processing time is the real clock: no step moves it.
 *
 * <p>It is for the test's own thread.
 */
public final class Pipeline {

  private final QueryScriptRunner driver;
  private final Transcript transcript;
  private int inputs;
  private int outputs;

  private Pipeline(QueryScriptRunner driver, Transcript transcript) {
    this.driver = driver;
    this.transcript = transcript;
  }

  /** Supplies the parameter. It is public for {@link java.util.ServiceLoader} alone. */
  public static final class Provider implements Fixture {

    @Override
    public Class<?> type() {
      return Pipeline.class;
    }

    @Override
    public Object create(Scope scope) {
      SparkRun run = scope.run(SparkRun.class);
      return new Pipeline(new QueryScriptRunner(run, scope.request()), run.transcript());
    }
  }

  /** A new input of a JavaBean class. */
  public <T> Input<T> input(Class<T> bean) {
    Encoder<T> encoder = Encoders.bean(bean);
    if (encoder.schema().isEmpty()) {
      throw new IllegalArgumentException(
          "Spark finds no columns in %s. Give it public getters and setters, or pass an Encoder."
              .formatted(bean.getName()));
    }
    return input(encoder);
  }

  /** A new input of rows, with columns such as {@code "region STRING, time TIMESTAMP"}. */
  public Input<Row> input(String columns) {
    return input(Encoders.row(StructType.fromDDL(columns)));
  }

  /** A new input of any type that Spark can encode. */
  public <T> Input<T> input(Encoder<T> encoder) {
    return new Input<>("input " + ++inputs, encoder, driver, transcript);
  }

  /** Starts a query in append mode, and collects what it writes. */
  public <T> Output<T> output(Dataset<T> result) {
    return output(result, OutputMode.Append());
  }

  /** Starts a query, and collects what it writes. */
  public <T> Output<T> output(Dataset<T> result, OutputMode mode) {
    Output<T> output =
        new Output<>("output " + ++outputs, mode.equals(OutputMode.Complete()), transcript);
    VoidFunction2<Dataset<T>, Long> sink = (batch, id) -> output.write(id, batch.collectAsList());
    driver.start(result.writeStream().outputMode(mode).foreachBatch(sink), output::commit);
    return output;
  }

  /**
   * Starts a query with the job's own sink. The writer's trigger and checkpoint location are
   * replaced, so that the query follows the steps and can be restarted.
   */
  public void start(DataStreamWriter<?> writer) {
    driver.start(writer, () -> {});
  }

  /** Stops every query, and starts it again from its checkpoint. No batch is replayed. */
  public void crashAndRestore() {
    driver.crashAndRestore();
  }

  /**
   * The state of an operator that has only one.
   *
   * @param operator its name in findings, such as {@code dropDuplicates(id)}, or just the call
   */
  public State state(String operator) {
    return state(operator, state -> true);
  }

  /** One of an operator's states. A join has {@code left} and {@code right}. */
  public State state(String operator, String name) {
    return state(operator, state -> state.name().equals(name));
  }

  private State state(String operator, Predicate<StateReader> wanted) {
    List<StateReader> all = driver.states();
    List<StateReader> found =
        all.stream()
            .filter(
                it -> it.operator().equals(operator) || it.operator().startsWith(operator + "("))
            .filter(wanted)
            .toList();
    if (found.size() != 1) {
      String known =
          all.stream()
              .map(it -> "\n  state(\"%s\", \"%s\")".formatted(it.operator(), it.name()))
              .collect(joining());
      throw new IllegalArgumentException(
          (found.isEmpty() ? "No such state belongs to \"" : "Several states belong to \"")
              + operator
              + (all.isEmpty() ? "\". No query has state that can be read." : "\". There are:")
              + known);
    }
    return new State(found.get(0));
  }
}
