package io.github.flinkverify.table.internal.script;

import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.module.Module;

/** Makes every table's connector. A module's factory comes before the one that a table names. */
final class Connectors implements Module, DynamicTableSourceFactory, DynamicTableSinkFactory {

  private final Session session;

  Connectors(Session session) {
    this.session = session;
  }

  @Override
  public Optional<DynamicTableSourceFactory> getTableSourceFactory() {
    return Optional.of(this);
  }

  @Override
  public Optional<DynamicTableSinkFactory> getTableSinkFactory() {
    return Optional.of(this);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context table) {
    ObjectIdentifier name = table.getObjectIdentifier();
    return session.keeps(name)
        ? FactoryUtil.createDynamicTableSource(
            null,
            name,
            table.getCatalogTable(),
            table.getEnrichmentOptions(),
            table.getConfiguration(),
            table.getClassLoader(),
            table.isTemporary())
        : new ScriptedSource(session.feed(name, table.getCatalogTable()));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(DynamicTableFactory.Context table) {
    ObjectIdentifier name = table.getObjectIdentifier();
    ResolvedSchema schema = table.getCatalogTable().getResolvedSchema();
    return session.keeps(name)
        ? FactoryUtil.createDynamicTableSink(
            null,
            name,
            table.getCatalogTable(),
            table.getEnrichmentOptions(),
            table.getConfiguration(),
            table.getClassLoader(),
            table.isTemporary())
        : new ScriptedSink(session.drain(name, schema), schema);
  }

  @Override
  public String factoryIdentifier() {
    return "flink-verify";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }
}
