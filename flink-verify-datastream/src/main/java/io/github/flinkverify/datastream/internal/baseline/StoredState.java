package io.github.flinkverify.datastream.internal.baseline;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.failure.PlannedFailure;
import io.github.flinkverify.datastream.internal.failure.Restarts;
import io.github.flinkverify.datastream.internal.flink.Operators;
import io.github.flinkverify.datastream.internal.flink.Serializers;
import io.github.flinkverify.datastream.internal.flink.States;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.pace.InputPosition;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.probe.InstanceListener;
import io.github.flinkverify.datastream.internal.probe.JobProbe;
import io.github.flinkverify.datastream.internal.probe.OperatorProbe;
import io.github.flinkverify.datastream.internal.probe.StagedCheckpoint;
import io.github.flinkverify.datastream.internal.probe.Watermarks;
import io.github.flinkverify.datastream.internal.state.StateValues;
import io.github.flinkverify.datastream.internal.submit.Snapshots;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Labels;
import io.github.flinkverify.spi.text.Words;
import java.io.EOFException;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.StateMigrationException;
import org.jspecify.annotations.Nullable;

/** One job's part of an upgrade baseline: a savepoint, and a description of the state in it. */
public final class StoredState implements PlannedFailure, InstanceListener {

  private static final String SAVEPOINT = "savepoint";
  private static final String DESCRIPTION = "state.bin";

  private final SubmittedJob job;
  private final JobProbe probe;
  private final Snapshots snapshots;
  private final Restarts restarts;
  private final Path folder;
  private final @Nullable StateSchema stored;
  private final InputPosition position;
  private final Set<List<Object>> accepted = ConcurrentHashMap.newKeySet();
  private volatile @Nullable List<TypeChange> changes;

  private StoredState(
      SubmittedJob job,
      Snapshots snapshots,
      Restarts restarts,
      Path folder,
      @Nullable StateSchema stored,
      InputPosition position) {
    this.job = job;
    this.probe = job.probe();
    this.snapshots = snapshots;
    this.restarts = restarts;
    this.folder = folder;
    this.stored = stored;
    this.position = position;
    probe.listen(this);
  }

  /**
   * Plans to store a baseline in mid-input, or to restore one where it was stored, unless it is
   * damaged.
   */
  public static Optional<PlannedFailure> plan(
      SubmittedJob job,
      Snapshots snapshots,
      Restarts restarts,
      Path folder,
      boolean storing,
      long input) {
    if (storing) {
      return Optional.of(
          new StoredState(
              job,
              snapshots,
              restarts,
              folder,
              null,
              new InputPosition(Condition.Baseline.records(input))));
    }
    try {
      Path metadata = folder.resolve(SAVEPOINT).resolve("_metadata");
      if (!Files.isRegularFile(metadata)) {
        throw new NoSuchFileException(metadata.toString());
      }
      StateSchema stored = StateSchema.read(Files.readAllBytes(folder.resolve(DESCRIPTION)));
      return Optional.of(new StoredState(job, snapshots, restarts, folder, stored, stored.cut()));
    } catch (IOException e) {
      reportDamage(job.probe(), e);
      return Optional.empty();
    }
  }

  @Override
  public InputPosition position() {
    return position;
  }

  @Override
  public Omission missed(String reason) {
    return Omission.inconclusive(Check.UPGRADE, reason);
  }

  @Override
  public void stage(long records, ReplayedWork replayed) throws Exception {
    Deployment deployment = job.current();

    // The canonical format is the one that either state backend can restore, but async state
    // refuses it.
    boolean async =
        probe.plan().nodes().stream()
            .flatMap(node -> deployment.instances(node).stream())
            .anyMatch(instance -> Operators.hasAsyncState(instance.operator()));
    if (async && probe.request().condition().has(Condition.Change.OTHER_STATE_BACKEND)) {
      return;
    }
    deployment.stage(new StagedCheckpoint(StagedCheckpoint.Kind.LAST, false));
    String savepoint =
        snapshots.savepoint(async ? SavepointFormatType.NATIVE : SavepointFormatType.CANONICAL);
    deployment.stage(StagedCheckpoint.ORDINARY);
    if (savepoint == null || !snapshots.notifyComplete(savepoint)) {
      return;
    }
    if (stored == null) {
      Folders.copy(Snapshots.folder(savepoint), folder.resolve(SAVEPOINT));
      InputPosition reached = new InputPosition(records, deployment.pacer().position().bySource());
      Files.write(
          folder.resolve(DESCRIPTION), StateSchema.of(probe.plan(), deployment, reached).write());
    } else {
      restore(stored, Snapshots.folder(savepoint), records);
    }
  }

  /**
   * Has the job, which stands where the baseline was taken, go on from that in place of its own
   * state.
   */
  private void restore(StateSchema schema, Path today, long records) throws Exception {
    List<Evidence.Mismatch> misfits = schema.misfits(probe.plan(), job.current());
    misfits.forEach(probe::report);
    if (misfits.stream().anyMatch(Evidence.Mismatch::fatal)) {
      job.fail(new IllegalStateException("The job cannot be restored from its baseline."));
      return;
    }
    changes = schema.typeChanges(probe.plan(), job.current(), job.loader());
    Map<List<String>, List<Long>> built = digests();
    Path savepoint;
    try {
      savepoint =
          SavepointMerge.withTodaysTransactions(
              snapshots, probe.plan(), folder.resolve(SAVEPOINT), today);
    } catch (EOFException | StreamCorruptedException | IllegalStateException e) {
      reportDamage(probe, e);
      job.fail(e);
      return;
    }
    probe.collectedOutputs().values().forEach(CollectedOutput::commitAll);
    probe.report(
        new Evidence.Applied(
            "",
            Check.UPGRADE.id(),
            "",
            "a restore from the baseline, " + Words.count(records, "record") + " into the input"));
    restarts.restart(
        Restarts.Ending.STOP,
        new Restarts.RestorePoint(null, Watermarks.of(job.current()), records),
        job.current().layout(),
        SavepointRestoreSettings.forPath(Snapshots.path(savepoint), false));
    if (!job.awaitQuiet()) {
      return;
    }
    Map<List<String>, List<Long>> restored = digests();
    built.forEach((state, digests) -> {
      List<Long> other = restored.get(state);
      // A state that the baseline does not have is new, and starts empty.
      if (other != null && !other.equals(digests) && !other.equals(List.of(0L, 0L))) {
        boolean sameKeys = other.get(0).equals(digests.get(0));
        Optional<TypeChange> change =
            requireNonNull(changes).stream()
                .filter(it ->
                    Labels.means(it.operator().label(), state.get(0))
                        && state.get(1).equals(it.state()))
                .findFirst();
        probe.report(
            sameKeys && change.isPresent()
                ? change.get().otherValues()
                : new Evidence.Mismatch(
                    state.get(0),
                    state.get(1),
                    false,
                    "It is stored under other keys than today's job uses.",
                    "keep the key as it was, or migrate the state."));
      }
    });
  }

  /**
   * Notes the states that a restored instance has been given. Flink tries a state's type only then.
   */
  @Override
  public void closing(OperatorProbe instance) {
    if (instance.task().deployment().isRestored()) {
      Object operator = instance.operator();
      Stream.of(
              Set.of(""),
              States.keyedStates(operator).keySet(),
              States.asyncStates(operator).keySet(),
              States.listStates(operator).keySet(),
              States.broadcastStates(operator).keySet())
          .flatMap(Set::stream)
          .forEach(state -> accepted.add(List.of(instance.node().index(), state)));
    }
  }

  /**
   * Goes by what Flink did, and by the serializers alone for a state that the restored job never
   * used.
   */
  @Override
  public void jobEnded() {
    List<TypeChange> known = changes;
    if (known == null || stored == null || !job.current().isRestored()) {
      return;
    }
    Throwable failure = job.failure();
    boolean refused =
        failure != null
            && (!job.current().isOpen()
                || ExceptionUtils.findSerializedThrowable(
                        failure, StateMigrationException.class, job.loader())
                    .isPresent());
    List<TypeChange> untried =
        known.stream()
            .filter(it -> !accepted.contains(List.of(it.operator().index(), it.state())))
            .toList();
    List<TypeChange> culprits =
        (refused ? known : untried).stream().filter(it -> it.refusal() != null).toList();
    if (refused && culprits.isEmpty()) {
      culprits = untried.stream().filter(it -> !it.fields().isEmpty()).toList();
    }
    // Two versions of Kryo say that they fit, and fail only when a value is read.
    if (failure != null
        && culprits.isEmpty()
        && (refused || Serializers.isKryoFailure(failure, job.loader()))) {
      culprits = known.stream().filter(TypeChange::changesKryo).toList();
    }
    culprits.forEach(it -> probe.report(it.refused(stored.statesOf(it.operator()))));
    if (refused && culprits.isEmpty()) {
      String operator = job.thrower().orElse(probe.plan().graph().getName());
      probe.report(
          new Evidence.Mismatch(
              operator,
              null,
              true,
              "The restore fails with " + Words.rootCause(requireNonNull(failure)),
              "keep the stored types as they were."));
    }
  }

  private static void reportDamage(JobProbe probe, Exception cause) {
    probe.report(
        new Evidence.Mismatch(
            probe.plan().graph().getName(),
            null,
            true,
            "The baseline is incomplete or damaged: " + cause,
            "take it from version control again."));
  }

  // A value can come back in another form than it was put in, as SQL's rows come back binary.
  private static Object asRestored(TypeSerializer<Object> serializer, Object value) {
    try {
      return Serializers.roundTrip(serializer, value);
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
                  .mapToLong(entry ->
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
