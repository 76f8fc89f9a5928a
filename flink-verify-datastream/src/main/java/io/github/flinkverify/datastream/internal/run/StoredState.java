package io.github.flinkverify.datastream.internal.run;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.pace.InputPosition;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.state.StateValues;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** One job's part of an upgrade baseline: a savepoint, and a description of the state in it. */
final class StoredState {

  private static final String SAVEPOINT = "savepoint";
  private static final String DESCRIPTION = "state.bin";

  private final WatchedJob job;
  private final JobProbe probe;
  private final Path folder;
  private final boolean storing;
  private @Nullable StateSchema stored;
  private long records;

  /** Restores the job from a savepoint. */
  interface Restore {
    void from(String savepoint) throws Exception;
  }

  StoredState(WatchedJob job, Path folder, boolean storing) {
    this.job = job;
    this.probe = job.probe();
    this.folder = folder;
    this.storing = storing;
  }

  boolean isStoring() {
    return storing;
  }

  /** Where the baseline is taken: where it was before, or else after the given records. */
  Optional<InputPosition> cut(long midInput) {
    records = midInput;
    if (storing) {
      return Optional.of(new InputPosition(midInput));
    }
    try {
      if (!Files.isRegularFile(folder.resolve(SAVEPOINT).resolve("_metadata"))) {
        throw new NoSuchFileException(folder.resolve(SAVEPOINT).resolve("_metadata").toString());
      }
      stored = StateSchema.read(Files.readAllBytes(folder.resolve(DESCRIPTION)));
      return Optional.of(stored.cut());
    } catch (IOException e) {
      probe.report(
          new Evidence.Mismatch(
              probe.plan().graph().getName(),
              null,
              true,
              "The baseline is incomplete or damaged: " + e,
              "take it from version control again."));
      return Optional.empty();
    }
  }

  void store(Path savepoint, @Nullable InputPosition position) throws Exception {
    Path target = Files.createDirectories(folder.resolve(SAVEPOINT));
    try (Stream<Path> files = Files.list(savepoint)) {
      for (Path file : files.toList()) {
        Files.copy(file, target.resolve(file.getFileName()));
      }
    }
    Files.write(
        folder.resolve(DESCRIPTION),
        StateSchema.of(
                probe.plan(),
                job.current(),
                position == null ? new InputPosition(records) : position)
            .write());
  }

  /** Has the job, which stands at the cut, go on from the stored state in place of its own. */
  void restore(Restore restore) throws Exception {
    List<Evidence.Mismatch> misfits =
        requireNonNull(stored).misfits(probe.plan(), job.current(), job.loader());
    misfits.forEach(probe::report);
    if (misfits.stream().anyMatch(Evidence.Mismatch::fatal)) {
      throw new IllegalStateException("The job cannot be restored from its baseline.");
    }
    Map<List<String>, List<Long>> built = digests();
    restore.from(folder.resolve(SAVEPOINT).toUri().toString());
    if (!job.awaitQuiet()) {
      reportFailedRestore();
      return;
    }
    Map<List<String>, List<Long>> restored = digests();
    built.forEach(
        (state, digests) -> {
          List<Long> other = restored.get(state);
          // A state that the baseline does not have is new, and starts empty.
          if (other != null && !other.equals(digests) && !other.equals(List.of(0L, 0L))) {
            boolean sameKeys = other.get(0).equals(digests.get(0));
            probe.report(
                new Evidence.Mismatch(
                    state.get(0),
                    state.get(1),
                    false,
                    sameKeys
                        ? "The keys are the same and the values are not, as when an enum stored by position is reordered."
                        : "It is stored under other keys than today's job uses.",
                    sameKeys
                        ? "keep the stored form of the type as it was, and add enum constants at the end."
                        : "keep the key as it was, or migrate the state."));
          }
        });
  }

  private void reportFailedRestore() {
    Throwable failure = job.result().handle((result, cause) -> cause).join();
    Optional<String> operator =
        job.current().tasks().stream().flatMap(task -> task.failedAt().stream()).findFirst();
    if (job.hasFailed()) {
      Throwable root = Words.rootCause(failure);
      probe.report(
          new Evidence.Mismatch(
              operator.orElse(probe.plan().graph().getName()),
              null,
              true,
              "The restore fails with " + root,
              "keep the stored types as they were."));
    }
  }

  // A value can come back in another form than it was put in, as SQL's rows come back binary.
  private static Object asRestored(TypeSerializer<Object> serializer, Object value) {
    try {
      return InstantiationUtil.deserializeFromByteArray(
          serializer, InstantiationUtil.serializeToByteArray(serializer, value));
    } catch (IOException | RuntimeException e) {
      // The serialization check names such a type.
      return value;
    }
  }

  /** By operator and state, a digest of the keys and one of the keys with their values. */
  private Map<List<String>, List<Long>> digests() {
    Map<List<String>, List<Long>> digests = new LinkedHashMap<>();
    for (Node node : probe.plan().nodes()) {
      for (OperatorProbe instance :
          node.isSource() || probe.plan().isSink(node)
              ? List.<OperatorProbe>of()
              : job.current().instances(node)) {
        for (StateValues.Named state : StateValues.of(instance.operator())) {
          TypeSerializer<Object> serializer = state.serializer().duplicate();
          long keys =
              state.entries().get().mapToLong(entry -> UserValues.digest(entry.key())).sum();
          long values =
              state
                  .entries()
                  .get()
                  .mapToLong(
                      entry ->
                          UserValues.digest(
                              Arrays.asList(entry.key(), asRestored(serializer, entry.value()))))
                  .sum();
          digests.merge(
              List.of(node.label(), state.name()),
              List.of(keys, values),
              (a, b) -> List.of(a.get(0) + b.get(0), a.get(1) + b.get(1)));
        }
      }
    }
    return digests;
  }
}
