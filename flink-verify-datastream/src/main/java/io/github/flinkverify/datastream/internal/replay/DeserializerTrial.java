package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.flink.KafkaConnector;
import io.github.flinkverify.datastream.internal.flink.UserFields;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorSupport;
import io.github.flinkverify.datastream.internal.replay.code.CodeScan;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.FatalMessage;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;

/** Gives a copy of a source's deserializer what a topic can hold beside good messages. */
public final class DeserializerTrial implements OperatorSupport {
  private static final int DEPTH = 3;
  private static final byte[] DAMAGED = "{\"~".getBytes(StandardCharsets.UTF_8);

  @Override
  public Job conclude(JobProbe job, Job seen) {
    Settings settings = job.request().settings();
    if (job.request().observed() != null
        || settings.depth() == Depth.QUICK
        || settings.level(Check.BAD_RECORD) == Settings.Level.OFF) {
      return seen;
    }
    List<Evidence> evidence = new ArrayList<>();
    for (Node node : job.plan().nodes()) {
      DeserializationSchema<?> schema =
          node.role() == Node.Role.SOURCE ? schemaIn(node.source(), DEPTH) : null;
      try {
        if (schema != null) {
          attempt(job, node, schema, evidence);
        }
      } catch (Exception | LinkageError e) {
        job.report(
            Omission.ownFailure(Check.BAD_RECORD.id(), e).of("for \"" + node.label() + "\""));
      }
    }
    return ReplaySupport.with(seen, evidence);
  }

  private static void attempt(
      JobProbe job, Node source, DeserializationSchema<?> schema, List<Evidence> evidence)
      throws Exception {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    CodeScan scan = new CodeScan(loader);
    byte[] serialized = scan.add(schema);
    String outside = scan.behaviour().outside();
    if (outside != null) {
      job.report(
          Replay.omission(Check.BAD_RECORD, source.label(), Omission.Cause.UNSUPPORTED, outside));
      return;
    }
    DeserializationSchema<Object> copy = InstantiationUtil.deserializeObject(serialized, loader);
    copy.open(
        new DeserializationSchema.InitializationContext() {
          @Override
          public MetricGroup getMetricGroup() {
            return new UnregisteredMetricsGroup();
          }

          @Override
          public UserCodeClassLoader getUserCodeClassLoader() {
            return SimpleUserCodeClassLoader.create(loader);
          }
        });
    evidence.add(
        new Evidence.Applied(
            source.label(),
            Check.BAD_RECORD.id(),
            "on a copy",
            "the deserializer of \"" + source.label() + "\""));
    for (boolean tombstone :
        KafkaConnector.isSource(source.source()) ? List.of(false, true) : List.of(false)) {
      try {
        copy.deserialize(
            tombstone ? null : DAMAGED.clone(), new ListCollector<>(new ArrayList<>()));
      } catch (Exception e) {
        evidence.add(
            new FatalMessage(
                source.label(),
                schema.getClass().getSimpleName(),
                tombstone ? "a tombstone" : "a damaged message",
                Replay.thrown(e, job.request().settings())));
        return;
      }
    }
  }

  // Each connector wraps it in its own way. Of a key's and a value's, the value's comes last.
  private static @Nullable DeserializationSchema<?> schemaIn(@Nullable Object holder, int depth) {
    if (holder instanceof DeserializationSchema<?> schema) {
      return schema;
    }
    // A wrapper of the user's own may well catch what the schema throws.
    boolean connectors =
        holder != null
            && depth > 0
            && holder
                .getClass()
                .getName()
                .matches("org\\.apache\\.flink\\.(connector|streaming\\.connectors)\\..*");
    return holder == null || !connectors
        ? null
        : UserFields.ofObject(holder).stream()
            .map(field -> schemaIn(field.value(), depth - 1))
            .filter(Objects::nonNull)
            .reduce((key, value) -> value)
            .orElse(null);
  }
}
