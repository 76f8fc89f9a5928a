package io.github.flinkverify.table.internal.script;

import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.table.internal.flink.Planner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;

/** The tables and statements of one scripted job. It is planned at the first step. */
public final class Session implements AutoCloseable {

  private final Pipeline pipeline;
  private final StreamTableEnvironment tables;
  private final Planner planner;
  private final Set<ObjectIdentifier> kept = new HashSet<>();
  private final Map<ObjectIdentifier, ScriptedTableInput> feeds = new LinkedHashMap<>();
  private final Map<ObjectIdentifier, ScriptedTableOutput> drains = new LinkedHashMap<>();
  private final List<Runnable> queries = new ArrayList<>();
  private boolean planned;

  public Session(Pipeline pipeline) {
    this.pipeline = pipeline;
    tables = StreamTableEnvironment.create(pipeline.environment());
    tables.loadModule("flink-verify", new Connectors(this));
    planner = new Planner(tables);
  }

  public StreamTableEnvironment tables() {
    return tables;
  }

  public void run(List<Statements.Statement> statements) {
    requireUnplanned();
    for (Statements.Statement statement : statements) {
      try {
        planner.run(statement.text());
      } catch (RuntimeException e) {
        throw new IllegalArgumentException(statement.place() + ": " + e.getMessage(), e);
      }
    }
  }

  public void keep(String name) {
    requireUnplanned();
    kept.add(planner.find(name).getIdentifier());
  }

  public ScriptedTableInput input(String name) {
    ContextResolvedTable table = swapped(name);
    return feed(table.getIdentifier(), table.getResolvedTable());
  }

  public ScriptedTableOutput output(String name) {
    ContextResolvedTable table = swapped(name);
    return drain(table.getIdentifier(), table.getResolvedSchema());
  }

  public ScriptedTableOutput output(Table query) {
    requireUnplanned();
    ScriptedTableOutput drain =
        new ScriptedTableOutput(this, "query " + (queries.size() + 1), new FinalTable(List.of()));
    queries.add(() -> drain.add(tables.toChangelogStream(query)));
    return drain;
  }

  public void end() {
    planned();
    feeds.values().forEach(ScriptedTableInput::endIfOpen);
  }

  /** The pipeline, with the job in it. */
  public Pipeline planned() {
    if (!planned) {
      planned = true;
      planner.addInserts(pipeline.environment());
      queries.forEach(Runnable::run);
      if (feeds.values().stream().noneMatch(ScriptedTableInput::isScanned)) {
        throw new IllegalStateException(
            "The job reads no scripted table. Load a file with an INSERT, or add a query(), before the first step.");
      }
      feeds.values().forEach(ScriptedTableInput::complete);
    }
    return pipeline;
  }

  @Override
  public void close() {
    feeds.values().forEach(ScriptedTableInput::close);
  }

  /** Reads the tables that several statements write, while the order of their changes is known. */
  void afterStep() {
    drains.values().forEach(ScriptedTableOutput::gatherIfShared);
  }

  Pipeline pipeline() {
    return pipeline;
  }

  boolean keeps(ObjectIdentifier table) {
    return kept.contains(table);
  }

  ScriptedTableInput feed(ObjectIdentifier name, ResolvedCatalogTable table) {
    return feeds.computeIfAbsent(name, any -> new ScriptedTableInput(this, shortName(name), table));
  }

  ScriptedTableOutput drain(ObjectIdentifier name, ResolvedSchema schema) {
    return drains.computeIfAbsent(
        name, any -> new ScriptedTableOutput(this, shortName(name), FinalTable.of(schema)));
  }

  void requireUnplanned() {
    if (planned) {
      throw new IllegalStateException(
          "The job has started. Load its statements and set up its tables before the first step.");
    }
  }

  private static String shortName(ObjectIdentifier table) {
    boolean usual =
        table.getCatalogName().equals("default_catalog")
            && table.getDatabaseName().equals("default_database");
    return usual ? table.getObjectName() : table.asSummaryString();
  }

  private ContextResolvedTable swapped(String name) {
    ContextResolvedTable table = planner.find(name);
    if (keeps(table.getIdentifier())) {
      throw new IllegalArgumentException(
          "Table " + name + " was named in keep(), so it has its real connector.");
    }
    return table;
  }
}
