package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.spi.observation.Evidence;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.util.ExceptionUtils;

/** Recognises a job that died in a serializer, on a value that no sample had caught. */
final class SerializerFailures {

  private SerializerFailures() {}

  static void report(JobProbe probe, Throwable failure) {
    Optional<Throwable> kryo =
        ExceptionUtils.findThrowable(
            failure,
            cause ->
                Stream.of(cause.getStackTrace())
                    .anyMatch(
                        frame -> frame.getClassName().startsWith("com.esotericsoftware.kryo.")));
    Optional<String> operator =
        probe.deployments().stream()
            .flatMap(it -> it.tasks().stream())
            .flatMap(task -> task.failedAt().stream())
            .findFirst();
    // What an older build stored is another check's concern.
    if (kryo.isPresent()
        && operator.isPresent()
        && probe.request().condition().baseline() == null
        && !probe.hasBrokenType()) {
      String detail = "The job fails with " + kryo.get().toString().replaceAll("\\s+", " ");
      probe.report(
          new Evidence.TypeUse(
              operator.get(),
              "A type that falls back to Kryo",
              null,
              Evidence.RoundTrip.BROKEN,
              detail));
    }
  }
}
