package io.github.flinkverify.table.script;

import io.github.flinkverify.datastream.Pipeline;
import io.github.flinkverify.table.internals.Planner;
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
  private final Map<ObjectIdentifier, TableFeed> feeds = new LinkedHashMap<>();
  private final Map<ObjectIdentifier, TableDrain> drains = new LinkedHashMap<>();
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

  public TableFeed input(String name) {
    ContextResolvedTable table = swapped(name);
    return feed(table.getIdentifier(), table.getResolvedTable());
  }

  public TableDrain output(String name) {
    ContextResolvedTable table = swapped(name);
    return drain(table.getIdentifier(), table.getResolvedSchema());
  }

  public TableDrain output(Table query) {
    requireUnplanned();
    TableDrain drain =
        new TableDrain(this, "query " + (queries.size() + 1), new FinalTable(List.of()));
    queries.add(() -> drain.add(tables.toChangelogStream(query)));
    return drain;
  }

  public void end() {
    planned();
    feeds.values().forEach(TableFeed::endIfOpen);
  }

  /** The pipeline, with the job in it. */
  public Pipeline planned() {
    if (!planned) {
      planned = true;
      planner.addInserts(pipeline.environment());
      queries.forEach(Runnable::run);
      if (feeds.values().stream().noneMatch(TableFeed::isScanned)) {
        throw new IllegalStateException(
            "The job reads no scripted table. Load a file with an INSERT, or add a query(), before the first step.");
      }
      feeds.values().forEach(TableFeed::complete);
    }
    return pipeline;
  }

  @Override
  public void close() {
    feeds.values().forEach(TableFeed::close);
  }

  /** Reads the tables that several statements write, while the order of their changes is known. */
  void afterStep() {
    drains.values().forEach(TableDrain::gatherIfShared);
  }

  Pipeline pipeline() {
    return pipeline;
  }

  boolean keeps(ObjectIdentifier table) {
    return kept.contains(table);
  }

  TableFeed feed(ObjectIdentifier name, ResolvedCatalogTable table) {
    return feeds.computeIfAbsent(name, any -> new TableFeed(this, shortName(name), table));
  }

  TableDrain drain(ObjectIdentifier name, ResolvedSchema schema) {
    return drains.computeIfAbsent(
        name, any -> new TableDrain(this, shortName(name), FinalTable.of(schema)));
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
