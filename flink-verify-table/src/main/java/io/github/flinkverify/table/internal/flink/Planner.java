package io.github.flinkverify.table.internal.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.ExecutableOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.command.ResetOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.apache.flink.table.operations.ddl.CreateCatalogOperation;

/**
 * A table environment's parser and planner. Its public methods refuse {@code SET}, and start a job
 * for each {@code INSERT}.
 */
public final class Planner {

  // They say where a deployment runs and saves, which must not be where a test does.
  private static final Pattern DEPLOYMENT =
      Pattern.compile(
          "(execution\\.(target|checkpointing|savepoint|state-recovery)|state\\.(checkpoint|savepoint)s?|sql-client|high-availability)\\b.*");

  private final TableEnvironmentImpl tables;
  private final List<ModifyOperation> inserts = new ArrayList<>();

  public Planner(StreamTableEnvironment tables) {
    this.tables = (TableEnvironmentImpl) tables;
  }

  /** Carries out a statement or, if it writes a table, keeps it for the job. */
  public void run(String statement) {
    for (Operation operation : tables.getParser().parse(statement)) {
      run(operation);
    }
  }

  /** Adds the statements that write tables to the job. */
  public void addInserts(StreamExecutionEnvironment environment) {
    if (!inserts.isEmpty()) {
      tables.getPlanner().translate(inserts).forEach(environment::addOperator);
    }
  }

  /** The table with a name as a statement would write it. */
  public ContextResolvedTable find(String name) {
    CatalogManager catalogs = tables.getCatalogManager();
    return catalogs
        .getTable(catalogs.qualifyIdentifier(tables.getParser().parseIdentifier(name)))
        .filter(found -> found.getResolvedTable() instanceof ResolvedCatalogTable)
        .orElseThrow(() -> {
          Set<String> known = new TreeSet<>(catalogs.listTables());
          known.removeAll(catalogs.listViews());
          return new IllegalArgumentException(
              "There is no table \""
                  + name
                  + "\". The tables are "
                  + known
                  + ". To read a view, use query().");
        });
  }

  private void run(Operation operation) {
    if (operation instanceof SetOperation set) {
      set.getKey()
          .filter(key -> !DEPLOYMENT.matcher(key).matches())
          .ifPresent(key -> tables.getConfig().set(key, set.getValue().orElseThrow()));
    } else if (operation instanceof ResetOperation reset) {
      Configuration options = tables.getConfig().getConfiguration();
      reset.getKey().map(Set::of).orElseGet(options::keySet).forEach(options::removeKey);
    } else if (operation instanceof CreateCatalogOperation catalog) {
      // A real catalog is a real system, and brings connectors that cannot be swapped.
      String name = catalog.getCatalogName();
      if (tables.getCatalog(name).isEmpty()) {
        tables.registerCatalog(
            name,
            new StandIn(name, catalog.getProperties().getOrDefault("default-database", "default")));
      }
    } else if (operation instanceof CreateTableASOperation create) {
      tables.executeInternal(create.getCreateTableOperation());
      inserts.add(create.toSinkModifyOperation(tables.getCatalogManager()));
    } else if (operation instanceof SinkModifyOperation insert) {
      inserts.add(insert);
    } else if (operation instanceof QueryOperation) {
      throw new IllegalArgumentException(
          "A SELECT writes no table. To read its results, pass it to query().");
    } else if (operation instanceof ExecutableOperation) {
      tables.executeInternal(operation);
    } else {
      throw new IllegalArgumentException("A script cannot run this kind of statement.");
    }
  }

  /** A catalog whose tables need name no connector, as those of a table store do not. */
  private static final class StandIn extends GenericInMemoryCatalog {

    StandIn(String name, String database) {
      super(name, database);
    }

    @Override
    public boolean supportsManagedTable() {
      return false;
    }
  }
}
