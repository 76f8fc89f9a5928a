package io.github.flinkverify.table;

import io.github.flinkverify.datastream.MetricView;
import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.spi.Fixture;
import io.github.flinkverify.table.internal.script.Session;
import io.github.flinkverify.table.internal.script.Statements;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * A SQL job on the shared cluster, driven step by step. Declare it as a parameter of a {@code
 * PipelineTest}, load the job's file, and then insert rows and read results. The first step starts
 * the job, and each returns when the job has gone quiet.
 *
 * <p>Each table keeps its columns, key and watermark, and loses its connector, unless it is named
 * in {@link #keep}. All {@code INSERT}s run as one job. A table that is both written and read is an
 * output and a separate input. Use it from the test's thread only.
 */
public final class SqlPipeline {

  private final Session session;

  private SqlPipeline(Session session) {
    this.session = session;
  }

  /** Runs a file of statements in UTF-8, as the SQL client's {@code -f} would. */
  public void load(Path file) throws IOException {
    session.run(Statements.of(file.toString(), Files.readAllBytes(file)));
  }

  /** The same, for a file on the classpath. */
  public void loadResource(String name) throws IOException {
    try (InputStream text =
        Thread.currentThread()
            .getContextClassLoader()
            .getResourceAsStream(name.replaceFirst("^/", ""))) {
      if (text == null) {
        throw new IllegalArgumentException("There is no \"" + name + "\" on the test's classpath.");
      }
      session.run(Statements.of(name, text.readAllBytes()));
    }
  }

  /** Runs statements that are given as text. */
  public void execute(String statements) {
    session.run(Statements.of("the statements", statements));
  }

  /** The job's environment, for its functions and for the Table API. Start no job from it. */
  public StreamTableEnvironment tables() {
    return session.tables();
  }

  /** Lets a table use its real connector. */
  public void keep(String table) {
    session.keep(table);
  }

  /** The table of this name that the job reads or looks rows up in. */
  public TableInput input(String table) {
    return new TableInput(session.input(table));
  }

  /** What the job inserts into the table of this name. */
  public TableOutput output(String table) {
    return new TableOutput(session.output(table));
  }

  /** Adds a table of the Table API to the job, before the first step, and returns its results. */
  public TableOutput output(Table table) {
    return new TableOutput(session.output(table));
  }

  /** The same, for a {@code SELECT}. It can read the job's views. */
  public TableOutput query(String select) {
    return output(tables().sqlQuery(select));
  }

  /** Ends every input, which closes all windows and finishes the job. */
  public void end() {
    session.end();
  }

  /** Moves processing time forward. Mini-batches and timers fire, and state expires. */
  public void advanceClock(Duration by) {
    session.planned().advanceClock(by);
  }

  /** Completes a checkpoint, so that a kept table's sink flushes and commits. The job goes on. */
  public void checkpoint() {
    session.planned().checkpoint();
  }

  /**
   * A metric of the operator with this name, such as {@code Calc}. Each call on it reads it afresh.
   */
  public MetricView metric(String operator, String name) {
    return session.planned().metric(operator, name);
  }

  /** Takes a checkpoint, kills the job, and restores it from that checkpoint. */
  public void crashAndRestore() {
    session.planned().crashAndRestore();
  }

  /** The same, restoring at another job-wide parallelism. */
  public void crashAndRestore(int parallelism) {
    session.planned().crashAndRestore(parallelism);
  }

  /** Supplies the parameter. */
  public static final class Provider implements Fixture {

    @Override
    public Class<?> type() {
      return SqlPipeline.class;
    }

    @Override
    public SqlPipeline create(Scope scope) {
      Session session = new Session(new Pipeline.Provider().create(scope));
      scope.closeAfterRun(session);
      return new SqlPipeline(session);
    }
  }
}
